/* A JSON value inside another, compressed in the xz format and spelled in base64, as a list of lines. */
#pragma once

#include "base/json.h"

/* Takes the value over. NULL if there is too little memory. */
json_t *json_compress(json_t *value);
/* NULL if it is damaged, or too large. */
json_t *json_expand(const json_t *lines);
