/* Reads text as people's tools save it: gzip, UTF-16 or UTF-32, a byte-order mark, and any kind of
 * line end. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { LONGEST_LINE = 16 << 20 };

typedef struct Lines Lines;

Lines *lines_open(const char *path, Error *error);
/* The next line, without its end, valid until the next call. NULL at the end, or on an error, which
 * lines_close reports. */
char *lines_next(Lines *lines, size_t *length);

/* For a caller that can take simple lines more quickly itself: what is buffered after the last line. It ends
 * with a zero byte, perhaps in mid-line. lines_skip passes over the whole lines that it took. */
const char *lines_ahead(const Lines *lines);
void lines_skip(Lines *lines, size_t length);
bool lines_close(Lines *lines, Error *error);

/* A whole file as UTF-8 with "\n" line ends. Bytes that are not UTF-8 are read as Windows-1252. */
const char *read_text(Arena *arena, const char *path, size_t limit, Error *error);
