/* Every command-line option. Each verb lists the options that it takes, and help and completion are generated from this
 * table. */
#pragma once

typedef enum {
    OPTION_END,
    OPTION_PROFILE,
    OPTION_FUNCTION,
    OPTION_REGION,
    OPTION_OUTPUT,
    OPTION_DRY_RUN,
    OPTION_INSTR_ATSTART,
    OPTION_INNER,
    OPTION_ENGINE,
    OPTION_HARNESS,
    OPTION_ONE_PROCESS,
    OPTION_TIMEOUT,
    OPTION_BASELINE,
    OPTION_SAVE_BASELINE,
    OPTION_AGAINST,
    OPTION_BUILD,
    OPTION_STEP,
    OPTION_LIMIT,
    OPTION_ALLOW_NEW,
    OPTION_SUMMARY,
    OPTION_CASE,
    OPTION_SIZES,
    OPTION_JOBS,
    OPTION_SHARD,
    OPTION_REPEAT,
    OPTION_FORMAT,
    OPTION_BY,
    OPTION_SORT,
    OPTION_EVENT,
    OPTION_THRESHOLD,
    OPTION_TOP,
    OPTION_HIDE,
    OPTION_CALLERS,
    OPTION_CALLEES,
    OPTION_TREE,
    OPTION_SOURCE_MAP,
    OPTION_CONTEXT,
    OPTION_PID,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_COLOR,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} OptionId;

typedef struct {
    char letter; /* or 0 */
    const char *name;
    const char *value; /* the value's name in the help; NULL if it takes no value */
    const char *help;
    const char *choices; /* for completion, separated by spaces; or NULL */
} Option;
extern const Option options[OPTION_COUNT];
