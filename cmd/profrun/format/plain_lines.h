/* The reader's fast path. Most of a usual file is lines such as "+2 15", with a line number and one small cost, and
 * calls of the same kind. A line that is anything else, or is cut by the buffer's end, is left untouched for
 * reader.c.
 *
 * Without this path, `report` takes 86% more instructions. That figure, and the others in this folder, are for the
 * large file of `make bench BENCH=reports`, with gcc 12 at -O2. */
#pragma once

#include "base/lines.h"
#include "format/reader_state.h"

/* Compares byte by byte: with strncmp, `report` takes 6% more instructions. */
static inline bool begins_call(const char *line)
{
    return line[0] == 'c' && line[1] == 'a' && line[2] == 'l' && line[3] == 'l' && line[4] == 's' && line[5] == '=';
}

static inline bool may_be_plain_line(const char *line)
{
    return begins_cost_line(*line) || *line == '\n' || begins_call(line);
}

/* Reads the buffered plain lines, up to the first line of any other kind. */
void read_plain_lines(Reader *reader, Lines *lines);
