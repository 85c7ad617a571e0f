#include "analysis/source_text.h"

#include <ctype.h>

#include "base/files.h"
#include "base/text_file.h"

enum { MAX_SOURCE_SIZE = 64 << 20 };

const SourceText library_text;

static void add_mark(Text *marks, const char *line)
{
    uint64_t hash = 0;
    for (; *line; line++)
        if (!isspace((unsigned char)*line))
            hash = (hash ^ hash >> 32 ^ (unsigned char)*line) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    /* l64a leaves out leading zeros, which it spells as dots. */
    text_printf(marks, "%.*s", MARK_LENGTH, format(marks->arena, "%s....", l64a((long)(hash >> 40))));
}

static bool read_lines(Arena *arena, const char *path, Strings *lines)
{
    Text content;
    Error ignored;
    if (!is_file(path) || !read_text(arena, path, MAX_SOURCE_SIZE, &content, &ignored))
        return false;
    *lines = split_lines(arena, text_string(&content));
    return true;
}

Name read_marks(const char *path, const char *object)
{
    SCRATCH(arena);
    Strings lines;
    Text marks = {.arena = &arena};
    if (time_modified(path) > time_modified(object) || !read_lines(&arena, path, &lines))
        return NULL;
    EACH (line, lines)
        add_mark(&marks, *line);
    return intern(text_string(&marks));
}

const char *source_line(Arena *arena, const SourceText *text, int64_t line)
{
    SCRATCH(scratch);
    Strings lines;
    Text mark = {.arena = &scratch};
    if (!text || !text->marks || line < 1 || (size_t)line > line_count(text->marks) ||
        !read_lines(&scratch, text->path, &lines) || (size_t)line > lines.count)
        return NULL;
    add_mark(&mark, lines.items[line - 1]);
    return starts_with(text->marks + (line - 1) * MARK_LENGTH, text_string(&mark))
               ? trimmed(arena, lines.items[line - 1])
               : NULL;
}
