#include "base/text_file.h"

#include <errno.h>
#include <zlib.h>

#include "base/files.h"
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

bool fail_on_encoding(const char *path, const Text *content, long first_line, Error *error)
{
    size_t valid = utf8_prefix_length(content->data);
    long line = first_line, column = 1;
    for (size_t i = 0; i < valid; i++) {
        line += content->data[i] == '\n';
        column = content->data[i] == '\n' ? 1 : column + ((content->data[i] & 0xc0) != 0x80);
    }
    return FAIL(error, "%s:%ld:%ld: the byte 0x%02x is not UTF-8 text; save the file as UTF-8, unless it is damaged",
                path, line, column, (unsigned char)content->data[valid]);
}

const char *read_output(Arena *arena, const char *path)
{
    enum { MAX_OUTPUT_SIZE = 256 << 20 };
    Text output = {0};
    Error ignored;
    if (!read_file(arena, path, MAX_OUTPUT_SIZE, &output, &ignored))
        return "";
    for (size_t i = 0; i < output.length; i++)
        output.data[i] = (char)(output.data[i] ? output.data[i] : ' ');
    return output.length ? output.data : "";
}
