/* Verbs, and the command line as one of them gets it. The parser is profrun's own, since getopt_long would take
 * abbreviations, which a later option could break. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "cli/options.h"

typedef struct Arguments Arguments;

typedef struct {
    const char *name, *usage, *summary, *examples;
    const OptionId *options;
    bool takes_command; /* its options end at the first operand */
    /* What --format takes; NULL for the formats of tables. */
    Strings (*format_names)(Arena *arena);
    /* Returns the exit status, or minus a signal for profrun to die of. */
    int (*run)(Arena *arena, const Arguments *arguments);
} Verb;

/* For a verb's `options`. */
#define OPTIONS(...) ((const OptionId[]){__VA_ARGS__, OPTION_COLOR, OPTION_HELP, OPTION_END})
#define JOB_OPTIONS \
    OPTION_PROFILE, OPTION_FUNCTION, OPTION_REGION, OPTION_INSTR_ATSTART, OPTION_ENGINE, OPTION_INNER, OPTION_CASE, \
        OPTION_SIZES, OPTION_HARNESS, OPTION_ONE_PROCESS

struct Arguments {
    const Verb *const *all_verbs;
    const Verb *verb;
    bool names_verb;
    Strings values[OPTION_COUNT];
    Strings operands;
    OptionId unfinished; /* the option that lacks its value, when parsing fails for that */
};

/* `verbs` begins with the default, and ends with NULL. */
bool arguments_parse(Arena *arena, const Verb *const *verbs, Strings words, Arguments *arguments, Error *error);
bool option_given(const Arguments *arguments, OptionId id);
/* Its last value, or NULL. */
const char *option_text(const Arguments *arguments, OptionId id);
/* These leave the result alone if the option is absent. */
bool option_number(const Arguments *arguments, OptionId id, int64_t lowest, int64_t *number, Error *error);
bool option_percent(const Arguments *arguments, OptionId id, double *percent, Error *error);
bool option_seconds(const Arguments *arguments, OptionId id, double *seconds, Error *error);
/* The index of its value among the choices. */
bool option_choice(const Arguments *arguments, OptionId id, Strings choices, size_t *index, Error *error);
/* Those of its row. */
Strings option_choices(Arena *arena, OptionId id);

/* Always false. */
bool fail_on_usage(const Arguments *arguments, Error *error);
bool expect_operands(const Arguments *arguments, size_t min, size_t max, Error *error);
/* NULL if there are not so many. */
const char *operand(const Arguments *arguments, size_t index);
