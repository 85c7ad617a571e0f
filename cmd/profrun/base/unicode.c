#include "base/unicode.h"

#include <iconv.h>
#include <locale.h>
#include <wchar.h>

/* The length of the character at `string`, or 0 if it is not valid UTF-8. */
static size_t decode(const char *string, uint32_t *code)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    return *code < lowest[length] || *code > 0x10ffff || (*code >= 0xd800 && *code < 0xe000) ? 0 : length;
}

static void add_legacy_byte(Text *text, iconv_t converter, char byte)
{
    char converted[4], *from = &byte, *to = converted;
    size_t left = 1, room = sizeof converted;
    if ((intptr_t)converter != -1 && iconv(converter, &from, &left, &to, &room) == 0)
        text_add_bytes(text, converted, sizeof converted - room);
    else
        text_add(text, "\xef\xbf\xbd");
}

const char *as_utf8(Arena *arena, const char *string)
{
    uint32_t code;
    const char *next = string;
    for (size_t length; *next && (length = decode(next, &code));)
        next += length;
    if (!*next)
        return string;

    Text text = {.arena = arena};
    iconv_t converter = iconv_open("UTF-8", "WINDOWS-1252");
    while (*string) {
        size_t length = decode(string, &code);
        if (length)
            text_add_bytes(&text, string, length);
        else
            add_legacy_byte(&text, converter, *string);
        string += MAX(length, 1);
    }
    if ((intptr_t)converter != -1)
        iconv_close(converter);
    return text_string(&text);
}

static bool is_control(uint32_t code)
{
    bool turns_text_around = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || turns_text_around || code == 0xfffe || code == 0xffff;
}

const char *printable(Arena *arena, const char *string, const char *kept)
{
    Text text = {.arena = arena};
    for (string = as_utf8(arena, string); *string;) {
        uint32_t code;
        size_t length = decode(string, &code);
        if (is_control(code) && !(length == 1 && strchr(kept, *string)))
            text_printf(&text, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
        else
            text_add_bytes(&text, string, length);
        string += length;
    }
    return text_string(&text);
}

/* Steps over one character and returns its width. profrun's own locale stays "C". */
static size_t step(const char **string)
{
    static locale_t utf8;
    uint32_t code;
    size_t length = decode(*string, &code);
    *string += MAX(length, 1);
    if (length <= 1 || (!utf8 && !(utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0))))
        return 1;
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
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
