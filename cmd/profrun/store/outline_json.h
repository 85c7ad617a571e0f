/* Writes and reads the outlines (see analysis/outline.h) in a baseline. `stored` is the baseline's top-level object,
 * whose "regions" must match `results` in the same order. */
#pragma once

#include "store/result.h"

/* False if there is too little memory. */
bool outlines_to_json(Results results, json_t *stored);
bool outlines_from_json(Arena *arena, const json_t *stored, const char *path, Results results, Error *error);
