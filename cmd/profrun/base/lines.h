/* Reads a large file line by line, through zlib, so that it may be gzip-compressed. Memory grows only with the
 * longest line. A UTF-8 byte-order mark is skipped, and lines end in LF or CRLF. They hold any
 * bytes but zero. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { MAX_LINE_LENGTH = 16 << 20 };

typedef struct Lines Lines;

Lines *lines_open(const char *path, Error *error);
/* The next line, without its end, valid until the next call. NULL at the end, or on an error, which
 * lines_close reports. */
char *lines_next(Lines *lines);

/* For a caller that can take simple lines more quickly itself: what is buffered after the last line. It ends
 * with a zero byte, perhaps in mid-line. lines_skip passes over the whole lines that it took. */
const char *lines_ahead(const Lines *lines);
void lines_skip(Lines *lines, size_t length);
/* `lines_read` is how many the caller has taken, for an error's line number. */
bool lines_close(Lines *lines, long lines_read, Error *error);
