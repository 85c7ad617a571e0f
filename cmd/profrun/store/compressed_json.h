/* Embeds one JSON value in another, compressed with xz and encoded as an array of base64 lines. */
#pragma once

#include "base/json.h"

/* Takes ownership of `value`. Returns NULL if there is too little memory. */
json_t *json_compress(json_t *value);
/* Returns NULL if the data is damaged, or too large. */
json_t *json_expand(const json_t *lines);
