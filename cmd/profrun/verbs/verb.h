/* What verbs share: their flags, and how they speak. Only verbs print or exit. */
#pragma once

#include "profile/profile.h"
#include "render/grid.h"

typedef enum {
    OPTION_END,
    OPTION_PROFILE,
    OPTION_FUNCTION,
    OPTION_REGION,
    OPTION_OUTPUT,
    OPTION_DRY_RUN,
    OPTION_INSTR_ATSTART,
    OPTION_ENGINE,
    OPTION_TIMEOUT,
    OPTION_BASELINE,
    OPTION_SAVE_BASELINE,
    OPTION_CASE,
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
    const char *value; /* what it takes, or NULL */
    const char *help;
    const char *choices; /* for completion, parted by spaces; or NULL */
} Option;
extern const Option options[OPTION_COUNT];

typedef struct Arguments Arguments;

typedef struct {
    const char *name, *usage, *summary, *examples;
    const OptionId *options;
    bool takes_command; /* its options end at the first operand */
    /* Returns the exit status, or minus a signal for profrun to die of. */
    int (*run)(Arena *arena, const Arguments *arguments);
} Verb;
/* The first is the default. It ends with a zeroed one. */
extern const Verb verbs[];

struct Arguments {
    const Verb *verb;
    bool names_verb;
    Strings values[OPTION_COUNT];
    Strings operands;
    OptionId unfinished; /* the option that lacks its value, when parsing fails for that */
};

bool arguments_parse(Arena *arena, Strings words, Arguments *arguments, Error *error);
bool option_given(const Arguments *arguments, OptionId id);
/* Its last value, or NULL. */
const char *option_text(const Arguments *arguments, OptionId id);
/* These leave the result alone if the option is absent. */
bool option_number(const Arguments *arguments, OptionId id, int64_t lowest, int64_t *number, Error *error);
bool option_percent(const Arguments *arguments, OptionId id, double *percent, Error *error);
bool option_seconds(const Arguments *arguments, OptionId id, double *seconds, Error *error);
/* The index of its value among the words of `choices`. */
bool option_choice(const Arguments *arguments, OptionId id, const char *choices, int *index, Error *error);
bool expect_operands(const Arguments *arguments, size_t least, size_t most, Error *error);

/* From console.c. A page for the stream, in the format that --format asks for. */
bool page_open(const Arguments *arguments, FILE *out, Page *page, Error *error);
Page page_of_text(const Arguments *arguments, FILE *out);
/* Prints the error, and returns its status. */
int complain(const Arguments *arguments, const Error *error);
void warn(const Arguments *arguments, const char *message);
void say(const char *message);

void print_help(FILE *out, const Verb *verb);
/* `words` end with the one that is being typed. */
int complete(Arena *arena, Strings words);

int verb_run(Arena *arena, const Arguments *arguments);
int verb_check(Arena *arena, const Arguments *arguments);
int verb_list(Arena *arena, const Arguments *arguments);
int verb_init(Arena *arena, const Arguments *arguments);
int verb_report(Arena *arena, const Arguments *arguments);
int verb_annotate(Arena *arena, const Arguments *arguments);
int verb_export(Arena *arena, const Arguments *arguments);
int verb_diff(Arena *arena, const Arguments *arguments);
int verb_merge(Arena *arena, const Arguments *arguments);
int verb_ctl(Arena *arena, const Arguments *arguments);
