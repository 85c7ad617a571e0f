/* Strings. Whatever is returned belongs to the arena that was passed. */
#pragma once

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

typedef VECTOR(const char *) Strings;

/* A string under construction. Set `arena` and zero the rest. */
typedef struct {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char byte);
__attribute__((format(printf, 2, 3))) void text_printf(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(Text *text, const char *pattern, va_list arguments);
/* Never NULL; valid until the text grows. */
char *text_string(Text *text);

__attribute__((format(printf, 2, 3), returns_nonnull)) char *format(Arena *arena, const char *pattern, ...);
char *copy_bytes(Arena *arena, const char *bytes, size_t length);
char *copy(Arena *arena, const char *string);
char *lower_case(Arena *arena, const char *string);
char *trimmed(Arena *arena, const char *string);
char *replaced(Arena *arena, const char *string, const char *old, const char *replacement);
Strings split(Arena *arena, const char *string, char separator);
char *join(Arena *arena, Strings strings, const char *separator);
/* "a, b, c and 4 more" */
char *join_some(Arena *arena, Strings strings, size_t max);
/* "'a', 'b' and 4 more" */
char *join_some_quoted(Arena *arena, Strings names, size_t max);
/* The end of what a program printed, short enough for a message. */
const char *last_lines(Arena *arena, const char *output);
/* These quote words, where needed, for a POSIX shell. */
const char *shell_word(Arena *arena, const char *word);
char *shell_words(Arena *arena, Strings words);
/* 1234567 as "1,234,567". */
char *with_commas(Arena *arena, int64_t number);
/* "1 call", "2,000 calls" */
char *counted(Arena *arena, int64_t number, const char *noun);

/* 0 where the whole is 0. */
static inline double percent_of(double part, double whole)
{
    return whole != 0 ? 100 * part / whole : 0;
}

bool strings_contain(Strings strings, const char *string);
void strings_add_once(Arena *arena, Strings *strings, const char *string);
/* For qsort on an array of strings, or of structs that begin with one. */
int compare_strings(const void *a, const void *b);

/* `*` and `?` are wildcards; GLOB_LITERAL makes the next byte stand for itself. */
enum { GLOB_LITERAL = 1 };
bool glob_match(const char *pattern, const char *string);
/* A whole decimal number with nothing around it. */
bool parse_integer(const char *string, int64_t *number);

static inline bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* Either may be NULL. */
static inline bool equal_or_null(const char *a, const char *b)
{
    return a && b ? equal(a, b) : a == b;
}

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* What follows `prefix` in `string`, or NULL if it does not begin so. */
static inline const char *after(const char *string, const char *prefix)
{
    return starts_with(string, prefix) ? string + strlen(prefix) : NULL;
}

static inline bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && equal(string + length - tail, suffix);
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* A byte of an identifier, in any script. */
static inline bool is_word(char byte)
{
    return is_digit(byte) || ((byte | 32) >= 'a' && (byte | 32) <= 'z') || byte == '_' || (byte & 0x80);
}

/* The value of a hexadecimal digit, or -1. */
static inline int hex_digit(char byte)
{
    if (is_digit(byte))
        return byte - '0';
    return (byte | 32) >= 'a' && (byte | 32) <= 'f' ? (byte | 32) - 'a' + 10 : -1;
}

/* A 64-bit set of the hashes of every three consecutive bytes, ignoring letter case. A text has all the bits of each of
 * its substrings, so a missing bit quickly rules a substring out. */
uint64_t trigrams_of(const char *text);
