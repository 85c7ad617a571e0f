/* Reading a runner's command line, and running it. Lists of options are parted by spaces, and none is looked for after
 * a `--`. */
#pragma once

#include "base/process.h"

/* The place of the first `--`, or else the number of words. */
size_t end_of_options(Strings command);
/* The place of the first such word after the program, and before any `--`; or 0. */
size_t find_word(Strings command, const char *words);
bool has_option(Strings command, const char *options);
/* Of the last one, as in `-j 4`, `-j4` or `--jobs=4`. It is "" if no word follows, and NULL if there is no such option.
 */
const char *option_value(Strings command, const char *options);
/* Also without their values, if they take one. */
Strings without_options(Arena *arena, Strings command, const char *options, bool have_values);
Strings with_words(Arena *arena, Strings command, size_t place, Strings words);
#define WORDS(...) ((Strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0})

/* A number of jobs from a text, which may be NULL; or `otherwise`. */
int64_t jobs_or(const char *text, int64_t otherwise);
int64_t processor_count(void);

/* With profrun's own environment and these settings. Fails only if it cannot be started. */
bool run_tool(Arena *arena, Strings command, const char *cwd, Strings settings, Captured *captured, Error *error);
/* Always false. */
bool fail_on_tool(Arena *arena, Strings command, const Captured *captured, Error *error);
