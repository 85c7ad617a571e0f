#include "base/lines.h"

#include <errno.h>
#include <zlib.h>

#include "base/text_file.h"

enum { CHUNK = 128 * 1024 };

struct Lines {
    Arena arena;
    const char *path;
    gzFile file;
    bool started, at_end, has_zero_bytes;
    char *buffer;
    size_t start, end, capacity;
    const char *problem;
};

Lines *lines_open(const char *path, Error *error)
{
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        error_set(error, STATUS_FAILED, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    Arena arena = {0};
    Lines *lines = NEW(&arena, Lines, 1);
    *lines = (Lines){.arena = arena, .path = path, .file = file, .capacity = 2 * (size_t)CHUNK};
    lines->buffer = arena_resize(&lines->arena, NULL, lines->capacity);
    return lines;
}

static size_t read_chunk(Lines *lines)
{
    int length = gzread(lines->file, lines->buffer + lines->end, CHUNK), code;
    gzerror(lines->file, &code);
    if (code != Z_OK)
        lines->problem = code == Z_ERRNO ? strerror(errno) : "its gzip data is damaged or cut short";
    lines->at_end = length <= 0;
    return length < 0 ? 0 : (size_t)length;
}

static void refill(Lines *lines)
{
    lines->end -= lines->start;
    memmove(lines->buffer, lines->buffer + lines->start, lines->end);
    lines->start = 0;
    if (lines->end > MAX_LINE_LENGTH) {
        lines->problem = "a line is longer than the limit of 16 MiB";
        return;
    }
    if (lines->end + CHUNK >= lines->capacity) {
        lines->capacity = 2 * (lines->end + CHUNK);
        lines->buffer = arena_resize(&lines->arena, lines->buffer, lines->capacity);
    }
    size_t length = read_chunk(lines);
    lines->has_zero_bytes = memchr(lines->buffer + lines->end, '\0', length) != NULL;
    lines->end += length;
    lines->buffer[lines->end] = '\0';
    if (!lines->started) {
        lines->started = true;
        while (starts_with(lines->buffer + lines->start, UTF8_BOM))
            lines->start += strlen(UTF8_BOM);
    }
}

char *lines_next(Lines *lines)
{
    while (!lines->problem && !lines->has_zero_bytes) {
        size_t left = lines->end - lines->start;
        char *line = lines->buffer + lines->start, *end = memchr(line, '\n', left);
        if (!end && !lines->at_end) {
            refill(lines);
            continue;
        }
        if (left == 0)
            break;

        size_t length = end ? (size_t)(end - line) : left;
        lines->start += end ? length + 1 : length;
        while (length > 0 && line[length - 1] == '\r')
            length--;
        line[length] = '\0';
        return line;
    }
    return NULL;
}

const char *lines_ahead(const Lines *lines)
{
    return lines->buffer + lines->start;
}

void lines_skip(Lines *lines, size_t length)
{
    lines->start += length;
}

bool lines_close(Lines *lines, long lines_read, Error *error)
{
    bool ok = !lines->problem || FAIL(error, "cannot read %s: %s", lines->path, lines->problem);
    if (ok && lines->has_zero_bytes) {
        Text unread = {.data = lines->buffer + lines->start, .length = lines->end - lines->start};
        ok = fail_on_encoding(lines->path, &unread, lines_read + 1, error);
    }
    gzclose(lines->file);
    Arena arena = lines->arena;
    arena_release(&arena);
    return ok;
}
