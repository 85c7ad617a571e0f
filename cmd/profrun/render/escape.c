#include "render/escape.h"

#include "base/privacy.h"
#include "base/unicode.h"

typedef struct {
    char byte;
    const char *spelling;
} Escape;

/* `backslashed` are the bytes that only need a backslash in front. */
static const char *escaped(Arena *arena, const char *text, const char *backslashed, const Escape *escapes, size_t count)
{
    Text result = {.arena = arena};
    for (text = printable(arena, text, ""); *text; text++) {
        size_t i = 0;
        while (i < count && escapes[i].byte != *text)
            i++;
        if (i < count)
            text_add(&result, escapes[i].spelling);
        else if (strchr(backslashed, *text))
            text_printf(&result, "\\%c", *text);
        else
            text_add_char(&result, *text);
    }
    return text_string(&result);
}

static const Escape entities[] = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};

const char *escape_xml(Arena *arena, const char *text)
{
    return escaped(arena, without_home(arena, text), "", entities, COUNT_OF(entities));
}

/* An underscore between letters is no emphasis, so snake_case stays readable in the source too. The word
 * joiners keep a forge from making a mention or a link. */
const char *escape_markdown(Arena *arena, const char *text)
{
    static const Escape escapes[] = {
        {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'@', "@&#8288;"}, {'#', "\\#&#8288;"}};
    const char *plain = escaped(arena, without_home(arena, text), "\\`*[]|~$!", escapes, COUNT_OF(escapes));
    plain = replaced(arena, replaced(arena, plain, "://", ":&#8288;//"), "www.", "www&#8288;.");
    Text result = {.arena = arena};
    for (const char *next = plain; *next; next++) {
        const char *before = next, *behind = next + strspn(next, "_");
        while (*next == '_' && before > plain && before[-1] == '_')
            before--;
        if (*next == '_' && !(before > plain && is_word(before[-1]) && is_word(*behind)))
            text_add_char(&result, '\\');
        text_add_char(&result, *next);
    }
    return text_string(&result);
}

const char *escape_csv(Arena *arena, const char *text)
{
    text = printable(arena, text, "");
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@", first))
        text = format(arena, "'%s", text);
    return strpbrk(text, ",\";") ? format(arena, "\"%s\"", replaced(arena, text, "\"", "\"\"")) : text;
}

const char *escape_dot(Arena *arena, const char *text)
{
    return escaped(arena, text, "\\\"", entities, 1);
}
