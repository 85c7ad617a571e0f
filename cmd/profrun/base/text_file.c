#include "base/text_file.h"

#include <errno.h>
#include <zlib.h>

#include "base/unicode.h"

bool read_text(Arena *arena, const char *path, size_t limit, Text *content, Error *error)
{
    *content = (Text){.arena = arena};
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    char buffer[64 * 1024];
    for (int length; content->length <= limit && (length = gzread(file, buffer, sizeof buffer)) > 0;)
        text_add_bytes(content, buffer, (size_t)length);
    int code;
    gzerror(file, &code);
    const char *problem = code == Z_ERRNO ? strerror(errno) : "its gzip data is damaged or cut short";
    gzclose(file);
    if (code != Z_OK)
        return FAIL(error, "cannot read %s: %s", path, problem);

    bool has_zero_bytes = strlen(text_string(content)) < content->length;
    if (content->length > limit && has_zero_bytes)
        return fail_on_encoding(path, content, 1, error);
    if (content->length > limit)
        return FAIL(error, "%s is too large: the limit is %zu MiB", path, limit >> 20);
    size_t marks = 0;
    while (starts_with(content->data + marks, UTF8_BOM))
        marks += strlen(UTF8_BOM);
    content->length -= marks;
    memmove(content->data, content->data + marks, content->length + 1);
    return true;
}

bool is_utf8_text(const Text *content)
{
    return utf8_prefix_length(content->data) == content->length;
}

Strings split_lines(Arena *arena, const char *text)
{
    return split(arena, replaced(arena, replaced(arena, text, "\r\n", "\n"), "\r", "\n"), '\n');
}

/* Only for the advice, which the user can correct. These files begin in ASCII, which UTF-16 and UTF-32 pad with zero
 * bytes. NULL if the file is merely damaged. */
static const char *likely_encoding(Arena *arena, const Text *content)
{
    enum { SAMPLE = 8 };
    size_t zeros = 0;
    for (size_t i = 0; i < MIN(content->length, SAMPLE); i++)
        zeros += content->data[i] == '\0';
    if (zeros == 0)
        return strlen(content->data) == content->length ? "WINDOWS-1252" : NULL;
    return zeros < SAMPLE ? format(arena, "UTF-%d%s", zeros > SAMPLE / 2 ? 32 : 16, *content->data ? "" : "BE") : NULL;
}

bool fail_on_encoding(const char *path, const Text *content, long first_line, Error *error)
{
    SCRATCH(arena);
    const char *encoding = first_line == 1 ? likely_encoding(&arena, content) : NULL;
    size_t valid = encoding ? utf8_prefix_length(content->data) : strlen(content->data);
    long line = first_line;
    for (size_t i = 0; i < valid; i++)
        line += content->data[i] == '\n';
    if (!encoding)
        return FAIL(error, "%s:%ld: it holds zero bytes, so it is damaged or is not text", path, line);
    const char *file = shell_word(&arena, path), *converted = shell_word(&arena, format(&arena, "%s.utf8", path));
    return FAIL(error,
                "%s:%ld: this is not UTF-8. If the file is in %s, convert it with:\n"
                "  iconv -f %s -t UTF-8 <%s >%s && mv -- %s %s",
                path, line, encoding, encoding, file, converted, converted, file);
}
