#include "render/shorten.h"

#include "base/unicode.h"
#include "symbols/pattern.h"

static bool follows_operator(const char *name, const char *at)
{
    while (at > name && strchr("<>-=(", at[-1]))
        at--;
    return at - name >= 8 && starts_with(at - 8, "operator");
}

/* Replaces what is in brackets that are nested `depth` deep with an ellipsis. */
static const char *collapsed(Arena *arena, const char *name, char open, char close, int depth)
{
    Text text = {.arena = arena};
    int level = 0;
    for (const char *next = name; *next; next++) {
        bool counts = (*next == open || *next == close) && !follows_operator(name, next);
        level -= counts && *next == close && level > 0;
        if (level < depth)
            text_add_char(&text, *next);
        /* Rust's <Type as Trait> is the name itself. */
        if (counts && *next == open && next > name && (level > 0 || !strchr(" '", next[-1])) && ++level == depth &&
            next[1] != close)
            text_add(&text, "…");
    }
    return text_string(&text);
}

/* Scopes end with "::", and in PHP also with a backslash or "->". Returns NULL if the name has no scope left. */
static const char *without_outer_scope(Arena *arena, const char *name)
{
    static const char *const separators[] = {"::", "\\", "->"};
    const char *start = after(name, "…") ? after(name, "…") + 1 : name;
    for (const char *next = start; *next && *next != '(' && !starts_with(next, "operator->"); next++)
        for (size_t i = 0; i < COUNT_OF(separators); i++)
            if (next > name && starts_with(next, separators[i]))
                return format(arena, "…%s", next);
    return NULL;
}

/* Keeps the end of a path, which is the most informative. PHP names a file's code "require::/the/path". */
static const char *shortened_path(Arena *arena, const char *name, size_t columns)
{
    const char *path = *name == '/' || *name == '.' ? name : strstr(name, "::/");
    if (!path)
        return NULL;
    size_t verb = path == name || 2 * (size_t)(path + 2 - name) > columns ? 0 : (size_t)(path + 2 - name);
    return format(arena, "%.*s…%s", (int)verb, name, display_tail(name, columns - verb - 1));
}

const char *shortened(Arena *arena, const char *name, size_t columns)
{
    size_t indent = strspn(name, " ");
    if (display_width(name) <= columns)
        return name;
    if (indent > 0 && indent + 8 < columns)
        return format(arena, "%*s%s", (int)indent, "", shortened(arena, name + indent, columns - indent));
    const char *path = shortened_path(arena, name, columns);
    if (path)
        return path;
    name = replaced(arena, replaced(arena, without_return_type(name + indent), "__cxx11::", ""),
                    "(anonymous namespace)::", "");
    for (int step = 0; step < 3 && display_width(name) > columns; step++)
        name = step < 2 ? collapsed(arena, name, '<', '>', 2 - step) : collapsed(arena, name, '(', ')', 1);
    for (const char *shorter; display_width(name) > columns && (shorter = without_outer_scope(arena, name));)
        name = shorter;
    if (display_width(name) <= columns)
        return name;
    return format(arena, "%s…%s", display_head(arena, name, (columns - 1) / 2), display_tail(name, columns / 2));
}

const char *wrapped(Arena *arena, const char *text, size_t columns)
{
    Text result = {.arena = arena};
    while (columns && display_width(text) > columns) {
        const char *head = display_head(arena, text, columns), *space = strrchr(head, ' ');
        size_t length = space && (size_t)(space - head) > strspn(head, " ") ? (size_t)(space - head) : strlen(head);
        if (length == 0)
            break;
        text_printf(&result, "%.*s\n", (int)length, text);
        text += length + strspn(text + length, " ");
    }
    text_add(&result, text);
    return text_string(&result);
}

static const char *abridged_line(Arena *arena, const char *line)
{
    enum { MAX_LINE_WIDTH = 400, MAX_WORD_WIDTH = 120 };
    for (int step = 0; step < 3 && display_width(line) > MAX_LINE_WIDTH; step++)
        line = step < 2 ? collapsed(arena, line, '<', '>', 2 - step) : collapsed(arena, line, '(', ')', 1);
    if (display_width(line) <= MAX_LINE_WIDTH)
        return line;
    Text text = {.arena = arena};
    for (size_t length; *line; line += length) {
        length = 1 + strcspn(line + 1, " ");
        const char *word = copy_bytes(arena, line, length);
        if (display_width(word) > MAX_WORD_WIDTH)
            word = format(arena, "%s…%s", display_head(arena, word, MAX_WORD_WIDTH / 2),
                          display_tail(word, MAX_WORD_WIDTH / 2));
        text_add(&text, word);
    }
    return wrapped(arena, text_string(&text), MAX_LINE_WIDTH);
}

const char *abridged(Arena *arena, const char *text)
{
    Text result = {.arena = arena};
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        text_add(&result, abridged_line(arena, copy_bytes(arena, text, length)));
        text_add(&result, text[length] ? "\n" : "");
    }
    return text_string(&result);
}
