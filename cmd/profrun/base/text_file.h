/* Reads a small text file whole. Text is UTF-8, and no other encoding is guessed. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#define UTF8_BOM "\xef\xbb\xbf"

/* The file's bytes, which may be gzip-compressed, without a UTF-8 byte-order mark. Refuses more than `limit` of them.
 */
bool read_text(Arena *arena, const char *path, size_t limit, Text *content, Error *error);
/* What another program has written, with each zero byte made a space. "" if that cannot be read, or is huge. */
const char *read_output(Arena *arena, const char *path);
/* Whether it is valid UTF-8 with no zero byte. */
bool is_utf8_text(const Text *content);
/* Splits at LF, CRLF and CR. */
Strings split_lines(Arena *arena, const char *text);

/* For content that is not UTF-8 text: names the first byte that is not, with its line and column. `first_line` is the
 * number of the line on which `content` begins. Always false. */
bool fail_on_encoding(const char *path, const Text *content, long first_line, Error *error);
