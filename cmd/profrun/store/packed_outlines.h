/* The compressed form of the outlines in a large baseline. It keeps every function and every own line, and drops all
 * other lines.
 *
 * Regions share most of their functions and lines, and neighbouring lines run equally often. So the data is transposed:
 * each function or line is a row, and each of its figures is a column of values, one for each region that has the row,
 * divided by their greatest common divisor. The columns then repeat one another, and compress well. */
#pragma once

#include "store/result.h"

/* The arguments are as in outline_json.h. The results' figures for libc's routines are packed and unpacked too. */
bool pack_outlines(Results results, json_t *stored);
bool unpack_outlines(Arena *arena, const json_t *stored, const char *path, Results results, Error *error);

#define PACKED_OUTLINES "packed"
