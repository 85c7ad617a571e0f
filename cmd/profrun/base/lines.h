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

/* For a caller that parses simple lines itself, for speed. lines_ahead returns the buffered text after the last line
 * that was read. The text ends with a zero byte, perhaps in the middle of a line. The caller then passes the length of
 * the whole lines that it has parsed to lines_skip. */
const char *lines_ahead(const Lines *lines);
void lines_skip(Lines *lines, size_t length);
/* `lines_read` is the number of lines that the caller has read, for an error's line number. */
bool lines_close(Lines *lines, long lines_read, Error *error);
