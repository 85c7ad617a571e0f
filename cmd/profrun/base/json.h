/* What profrun adds to jansson: strings from any bytes, and stored files, which each have a `format` number and are
 * replaced whole or not at all. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/text.h"

/* A JSON string from any bytes. */
json_t *json_text(const char *string);
json_t *json_texts(Strings strings);
/* Copies of the strings in an array; none for anything else. */
Strings json_strings(Arena *arena, const json_t *array);
/* A whole number, also when a tool has rewritten it as 12.0 or 1.2e3. */
bool json_to_count(const json_t *value, int64_t *count);
/* Sets a member, whose key may be any bytes, and takes ownership of `value`. Does nothing if `value` is NULL. */
void json_put(json_t *object, const char *key, json_t *value);
/* The object's member, added as an empty object if it is missing. */
json_t *json_child(json_t *object, const char *key);

/* Reads any JSON file, even one with a byte-order mark or gzip compression. `flags` are jansson's. */
json_t *json_read(const char *path, size_t flags, Error *error);
/* Reads a file that profrun stored, and refuses a `format` above `newest`. */
json_t *json_read_stored(const char *path, int newest, Error *error);
/* Replaces the file whole, or not at all. */
bool json_write_file(const json_t *value, const char *path, size_t flags, Error *error);
/* Prints the value with a line end, and releases it. */
void json_print(json_t *value, FILE *out);
