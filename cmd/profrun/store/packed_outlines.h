/* The outlines of a large baseline, packed. They keep every function, and the user's own lines; the other lines go.
 *
 * Regions share most of their functions and lines, and neighbouring lines run equally often. So the figures are turned
 * on their side: a row for each function or line, with a column of each figure over the regions that have it, divided
 * by its common factor. That repeats itself, and compresses well. */
#pragma once

#include "store/result.h"

/* As in outline_json.h. These also move the results' routines into the pack, and back. */
bool pack_outlines(Results results, json_t *stored);
bool unpack_outlines(Arena *arena, const json_t *stored, const char *path, Results results, Error *error);

#define PACKED_OUTLINES "packed"
