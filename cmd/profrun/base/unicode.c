#include "base/unicode.h"

#include <utf8proc.h>

/* The length of the character at `string`, or 0 if it is not valid UTF-8. */
static size_t decode(const char *string, int32_t *code)
{
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)string, -1, code);
    return length > 0 ? (size_t)length : 0;
}

size_t utf8_prefix_length(const char *string)
{
    int32_t code;
    const char *next = string;
    for (size_t length; *next && (length = decode(next, &code));)
        next += length;
    return (size_t)(next - string);
}

const char *as_utf8(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    for (size_t valid; string[valid = utf8_prefix_length(string)]; string += valid + 1) {
        text_add_bytes(&text, string, valid);
        text_printf(&text, "\\x%02x", (unsigned char)string[valid]);
    }
    if (text.length == 0)
        return string;
    text_add(&text, string);
    return text_string(&text);
}

static bool is_control(int32_t code)
{
    bool turns_text_around = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || turns_text_around || code == 0xfffe || code == 0xffff;
}

const char *printable(Arena *arena, const char *string, const char *kept)
{
    Text text = {.arena = arena};
    for (string = as_utf8(arena, string); *string;) {
        int32_t code;
        size_t length = decode(string, &code);
        if (is_control(code) && !(length == 1 && strchr(kept, *string)))
            text_printf(&text, code < 0x100 ? "\\x%02x" : "\\u%04x", (unsigned)code);
        else
            text_add_bytes(&text, string, length);
        string += length;
    }
    return text_string(&text);
}

/* Steps over one character and returns its width. */
static size_t step(const char **string)
{
    int32_t code;
    size_t length = decode(*string, &code);
    *string += MAX(length, 1);
    return length <= 1 ? 1 : (size_t)utf8proc_charwidth(code);
}

size_t display_width(const char *string)
{
    size_t width = 0;
    while (*string)
        width += step(&string);
    return width;
}

const char *display_head(Arena *arena, const char *string, size_t columns)
{
    const char *end = string, *next = string;
    for (size_t width = 0; *next && (width += step(&next)) <= columns;)
        end = next;
    return copy_bytes(arena, string, (size_t)(end - string));
}

const char *display_tail(const char *string, size_t columns)
{
    for (size_t width = display_width(string); width > columns;)
        width -= step(&string);
    return string;
}

const char *cut_to_bytes(Arena *arena, const char *string, size_t most)
{
    size_t length = strnlen(string, most);
    while (length && (string[length] & 0xc0) == 0x80)
        length--;
    return format(arena, "%.*s%s", (int)length, string, string[length] ? "…" : "");
}
