/* Reads a small text file whole. Text is UTF-8, and no other encoding is guessed. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#define UTF8_BOM "\xef\xbb\xbf"

/* Reads the file, which may be gzip-compressed, and drops a UTF-8 byte-order mark. Fails on more than `limit` bytes. */
bool read_text(Arena *arena, const char *path, size_t limit, Text *content, Error *error);
/* Reads a file that another program wrote, with each zero byte replaced by a space. Returns "" if the file cannot be
 * read, or is larger than 256 MiB. */
const char *read_output(Arena *arena, const char *path);
/* Whether it is valid UTF-8 with no zero byte. */
bool is_utf8_text(const Text *content);
/* Splits at LF, CRLF and CR. */
Strings split_lines(Arena *arena, const char *text);

/* Sets an error that gives the first byte of `content` that is not UTF-8 text, with its line and column. `first_line`
 * is the number of the line on which `content` begins. Always returns false. */
bool fail_on_encoding(const char *path, const Text *content, long first_line, Error *error);
