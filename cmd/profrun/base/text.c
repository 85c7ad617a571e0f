#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static char *reserve(Text *text, size_t more)
{
    if (!text->data || text->length + more >= text->capacity) {
        text->capacity = MAX(2 * text->capacity, text->length + more + 32);
        text->data = arena_resize(text->arena, text->data, text->capacity);
    }
    return text->data + text->length;
}

void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    memcpy(reserve(text, length), bytes, length);
    text->length += length;
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char byte)
{
    *reserve(text, 1) = byte;
    text->length++;
}

void text_vprintf(Text *text, const char *pattern, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, pattern, again);
    va_end(again);
    vsnprintf(reserve(text, length), length + 1, pattern, arguments);
    text->length += length;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

char *text_string(Text *text)
{
    *reserve(text, 0) = '\0';
    return text->data;
}

char *format(Arena *arena, const char *pattern, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, pattern);
    text_vprintf(&text, pattern, arguments);
    va_end(arguments);
    return text_string(&text);
}

char *copy_bytes(Arena *arena, const char *bytes, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), bytes, length);
}

char *copy(Arena *arena, const char *string)
{
    return copy_bytes(arena, string, strlen(string));
}

char *lower_case(Arena *arena, const char *string)
{
    char *lower = copy(arena, string);
    for (char *byte = lower; *byte; byte++)
        *byte = (char)tolower((unsigned char)*byte);
    return lower;
}

char *trimmed(Arena *arena, const char *string)
{
    string += strspn(string, " \t\r\n");
    size_t length = strlen(string);
    while (length > 0 && strchr(" \t\r\n", string[length - 1]))
        length--;
    return copy_bytes(arena, string, length);
}

char *replaced(Arena *arena, const char *string, const char *old, const char *replacement)
{
    Text text = {.arena = arena};
    for (const char *found; (found = strstr(string, old)); string = found + strlen(old)) {
        text_add_bytes(&text, string, (size_t)(found - string));
        text_add(&text, replacement);
    }
    text_add(&text, string);
    return text_string(&text);
}

Strings split(Arena *arena, const char *string, char separator)
{
    Strings pieces = {0};
    while (*string) {
        const char *end = strchrnul(string, separator);
        PUSH(arena, pieces, copy_bytes(arena, string, (size_t)(end - string)));
        string = *end ? end + 1 : end;
    }
    return pieces;
}

char *join(Arena *arena, Strings strings, const char *separator)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < strings.count; i++)
        text_printf(&text, "%s%s", i ? separator : "", strings.items[i]);
    return text_string(&text);
}

char *join_some(Arena *arena, Strings strings, size_t max)
{
    if (strings.count <= max)
        return join(arena, strings, ", ");
    size_t more = strings.count - max;
    strings.count = max;
    return format(arena, "%s and %zu more", join(arena, strings, ", "), more);
}

char *join_some_quoted(Arena *arena, Strings names, size_t max)
{
    Strings quoted = {0};
    EACH (name, names)
        PUSH(arena, quoted, format(arena, "'%s'", *name));
    return join_some(arena, quoted, max);
}

const char *last_lines(Arena *arena, const char *output)
{
    enum { MAX_LENGTH = 4000 };
    size_t length = strlen(output);
    const char *tail = output + length - MIN(length, MAX_LENGTH), *line_end = strchr(tail, '\n');
    if (tail == output)
        return trimmed(arena, output);
    return format(arena, "...\n%s", trimmed(arena, line_end && line_end[1] ? line_end : tail));
}

const char *shell_word(Arena *arena, const char *word)
{
    bool is_plain = *word != '\0';
    for (const char *byte = word; *byte; byte++)
        is_plain = is_plain && (is_word(*byte) || strchr("%+,-./:=@", *byte));
    return is_plain ? word : format(arena, "'%s'", replaced(arena, word, "'", "'\\''"));
}

char *shell_words(Arena *arena, Strings words)
{
    Strings quoted = {0};
    EACH (word, words)
        PUSH(arena, quoted, shell_word(arena, *word));
    return join(arena, quoted, " ");
}

char *with_commas(Arena *arena, int64_t number)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, number);
    char *result = arena_alloc(arena, 28), *end = result;
    for (int i = 0; i < length; i++) {
        if (i > 0 && digits[i - 1] != '-' && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return result;
}

char *counted(Arena *arena, int64_t number, const char *noun)
{
    const char *plural = ends_with(noun, "s") ? "es" : "s";
    return format(arena, "%s %s%s", with_commas(arena, number), noun, number == 1 ? "" : plural);
}

bool strings_contain(Strings strings, const char *string)
{
    EACH (item, strings)
        if (equal(*item, string))
            return true;
    return false;
}

void strings_add_once(Arena *arena, Strings *strings, const char *string)
{
    if (!strings_contain(*strings, string))
        PUSH(arena, *strings, string);
}

int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool glob_match(const char *pattern, const char *string)
{
    const char *after_star = NULL, *retry = NULL;
    while (*string) {
        bool literal = *pattern == GLOB_LITERAL && pattern[1];
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = string;
        } else if (*pattern == '?' || pattern[literal] == *string) {
            pattern += 1 + literal;
            string++;
        } else if (after_star) {
            pattern = after_star;
            string = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool parse_integer(const char *string, int64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoll(string, &end, 10);
    return is_digit(*string) && !*end && errno == 0;
}

uint64_t trigrams_of(const char *text)
{
    uint64_t bits = 0;
    uint32_t last_three = 0;
    for (size_t i = 0; text[i]; i++) {
        last_three = (last_three | (uint8_t)(text[i] | 0x20)) << 8;
        bits |= (uint64_t)(i >= 2) << (last_three * 0x9e3779b1U >> 26);
    }
    return bits;
}
