/* The codec of the outlines in a baseline. Both functions take a file's object, whose "regions" are those of `results`,
 * in the same order. */
#pragma once

#include "store/result.h"

/* False if there is too little memory. */
bool outlines_to_json(Results results, json_t *stored);
bool outlines_from_json(Arena *arena, const json_t *stored, const char *path, Results results, Error *error);
