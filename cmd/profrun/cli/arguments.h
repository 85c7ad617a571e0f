/* Verbs (subcommands), and the parsed command line that a verb receives. profrun has its own parser because getopt_long
 * accepts abbreviations, which a new option could later make ambiguous. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "cli/options.h"

typedef struct Arguments Arguments;

typedef struct {
    const char *name, *usage, *summary, *examples;
    const OptionId *options;
    bool takes_command; /* its options end at the first operand */
    /* The values of --format. If this is NULL, they are the table formats. */
    Strings (*format_names)(Arena *arena);
    /* Returns the exit status. A negative value is the signal that profrun must kill itself with. */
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
    OptionId unfinished; /* the option whose value is missing, if that is why parsing failed */
};

/* `verbs` begins with the default, and ends with NULL. */
bool arguments_parse(Arena *arena, const Verb *const *verbs, Strings words, Arguments *arguments, Error *error);
bool option_given(const Arguments *arguments, OptionId id);
/* The option's last value, or NULL. */
const char *option_text(const Arguments *arguments, OptionId id);
/* These leave the result alone if the option is absent. */
bool option_number(const Arguments *arguments, OptionId id, int64_t lowest, int64_t *number, Error *error);
bool option_percent(const Arguments *arguments, OptionId id, double *percent, Error *error);
bool option_seconds(const Arguments *arguments, OptionId id, double *seconds, Error *error);
/* Sets `index` to the position of the option's value in `choices`. */
bool option_choice(const Arguments *arguments, OptionId id, Strings choices, size_t *index, Error *error);
/* The option's `choices` in the table of options.c. */
Strings option_choices(Arena *arena, OptionId id);

/* Sets the error to the verb's usage line. Always returns false. */
bool fail_on_usage(const Arguments *arguments, Error *error);
bool expect_operands(const Arguments *arguments, size_t min, size_t max, Error *error);
/* NULL if `index` is past the last operand. */
const char *operand(const Arguments *arguments, size_t index);
