#include "base/lines.h"

#include <errno.h>
#include <iconv.h>
#include <zlib.h>

#include "base/unicode.h"

enum { CHUNK = 128 * 1024 };

struct Lines {
    Arena arena;
    const char *path;
    gzFile file;
    bool started, at_end, wide, bare_returns;
    iconv_t converter;
    char unconverted[8]; /* a character that a chunk cut in two */
    size_t unconverted_length;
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
    *lines = (Lines){.arena = arena, .path = path, .file = file};
    return lines;
}

/* Every file that profrun reads begins with ASCII, so zero bytes give the encoding away. */
static const char *wide_encoding(const unsigned char *bytes, size_t length)
{
    if (length < 4)
        return NULL;
    bool little_mark = bytes[0] == 0xff && bytes[1] == 0xfe, big_mark = bytes[0] == 0xfe && bytes[1] == 0xff;
    if (little_mark || (bytes[0] && !bytes[1] && !bytes[3]))
        return !bytes[2] && !bytes[3] ? "UTF-32LE" : "UTF-16LE";
    if (!bytes[0] && !bytes[1] && bytes[3])
        return "UTF-32BE";
    return big_mark || (!bytes[0] && bytes[1] && !bytes[2]) ? "UTF-16BE" : NULL;
}

/* Converts the `length` bytes at the end of the buffer in place, and returns their new length. */
static size_t narrow(Lines *lines, size_t length)
{
    char wide[CHUNK + sizeof lines->unconverted], *from = wide, *to = lines->buffer + lines->end;
    memcpy(wide, lines->unconverted, lines->unconverted_length);
    memcpy(wide + lines->unconverted_length, to, length);
    size_t left = lines->unconverted_length + length, room = 2 * (size_t)CHUNK;
    iconv(lines->converter, &from, &left, &to, &room);
    if (left >= 4 || (left > 0 && length == 0)) {
        lines->problem = "it is neither UTF-8 nor whole UTF-16";
        return 0;
    }
    memcpy(lines->unconverted, from, left);
    lines->unconverted_length = left;
    return 2 * (size_t)CHUNK - room;
}

static size_t read_chunk(Lines *lines)
{
    int length = gzread(lines->file, lines->buffer + lines->end, CHUNK), code;
    gzerror(lines->file, &code);
    if (code != Z_OK)
        lines->problem = code == Z_ERRNO ? strerror(errno) : "its gzip data is damaged or cut short";
    lines->at_end = length <= 0;
    if (length < 0)
        return 0;
    const char *encoding = lines->started ? NULL : wide_encoding((unsigned char *)lines->buffer, (size_t)length);
    if (encoding) {
        lines->converter = iconv_open("UTF-8", encoding);
        lines->wide = (intptr_t)lines->converter != -1;
    }
    return lines->wide ? narrow(lines, (size_t)length) : (size_t)length;
}

/* Kept out of line, so that lines_next stays small: it runs for every line. */
__attribute__((noinline)) static void refill(Lines *lines)
{
    lines->end -= lines->start;
    if (lines->start > 0)
        memmove(lines->buffer, lines->buffer + lines->start, lines->end);
    lines->start = 0;
    if (lines->end > LONGEST_LINE) {
        lines->problem = "a line is longer than the limit of 16 MiB";
        return;
    }
    if (lines->end + 2 * (size_t)CHUNK >= lines->capacity) {
        lines->capacity = 2 * lines->end + 3 * (size_t)CHUNK;
        lines->buffer = arena_resize(&lines->arena, lines->buffer, lines->capacity);
    }
    size_t length = read_chunk(lines);
    if (memchr(lines->buffer + lines->end, '\0', length))
        lines->problem = "it holds zero bytes, so it is damaged or is not text";
    lines->end += length;
    lines->buffer[lines->end] = '\0';
    if (!lines->started) {
        lines->started = true;
        lines->bare_returns = !memchr(lines->buffer, '\n', length) && memchr(lines->buffer, '\r', length);
        while (length - lines->start >= 3 && memcmp(lines->buffer + lines->start, "\xef\xbb\xbf", 3) == 0)
            lines->start += 3;
    }
}

/* Most lines of a profile are under eight bytes, and for those a call to memchr costs more than the search. */
static inline char *find_byte(char *bytes, size_t length, char wanted)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word;
    if (length >= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        word ^= ones * (uint64_t)wanted;
        uint64_t zero_bytes = (word - ones) & ~word & ones << 7;
        if (zero_bytes)
            return bytes + __builtin_ctzll(zero_bytes) / 8;
    }
#endif
    return memchr(bytes, wanted, length);
}

char *lines_next(Lines *lines, size_t *length)
{
    while (!lines->problem) {
        size_t left = lines->end - lines->start;
        char *line = left ? lines->buffer + lines->start : NULL;
        char *end = line ? find_byte(line, left, lines->bare_returns ? '\r' : '\n') : NULL;
        if (!end && !lines->at_end) {
            refill(lines);
            continue;
        }
        if (!line)
            break;

        *length = end ? (size_t)(end - line) : left;
        lines->start += *length + (end != NULL);
        while (*length > 0 && line[*length - 1] == '\r')
            --*length;
        line[*length] = '\0';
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

bool lines_close(Lines *lines, Error *error)
{
    bool ok = !lines->problem || FAIL(error, "cannot read %s: %s", lines->path, lines->problem);
    if (lines->wide)
        iconv_close(lines->converter);
    gzclose(lines->file);
    Arena arena = lines->arena;
    arena_release(&arena);
    return ok;
}

const char *read_text(Arena *arena, const char *path, size_t limit, Error *error)
{
    Lines *lines = lines_open(path, error);
    if (!lines)
        return NULL;
    Text text = {.arena = arena};
    size_t length;
    for (const char *line; text.length <= limit && (line = lines_next(lines, &length));) {
        text_add_bytes(&text, line, length);
        text_add_char(&text, '\n');
    }
    if (!lines_close(lines, error))
        return NULL;
    if (text.length > limit) {
        error_set(error, STATUS_FAILED, "%s is too large: the limit is %zu MiB", path, limit >> 20);
        return NULL;
    }
    return as_utf8(arena, text_string(&text));
}
