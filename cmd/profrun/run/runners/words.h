/* Reads and edits a runner's command line, and runs it. A list of options is separated by spaces. No option is looked
 * for after a `--`. */
#pragma once

#include "base/process.h"

/* The index of the first `--`, or else the number of words. */
size_t end_of_options(Strings command);
/* The index of the first argument that is one of `words`; or 0. */
size_t find_word(Strings command, const char *words);
bool has_option(Strings command, const char *options);
/* The value of the last of these options, as in `-j 4`, `-j4` or `--jobs=4`. It is "" if no word follows, and NULL if
 * there is no such option. */
const char *option_value(Strings command, const char *options);
/* With `have_values`, the options' values are removed too. */
Strings without_options(Arena *arena, Strings command, const char *options, bool have_values);
Strings with_words(Arena *arena, Strings command, size_t place, Strings words);
#define WORDS(...) ((Strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0})

/* A number of jobs from a text, which may be NULL; or `otherwise`. */
int64_t jobs_or(const char *text, int64_t otherwise);
int64_t processor_count(void);

/* Runs the command with profrun's own environment and these settings. Fails only if it cannot be started. */
bool run_tool(Arena *arena, Strings command, const char *cwd, Strings settings, Captured *captured, Error *error);
/* Sets the error for a runner that did not list its tests, and returns false. */
bool fail_on_tool(Arena *arena, Strings command, const Captured *captured, Error *error);
