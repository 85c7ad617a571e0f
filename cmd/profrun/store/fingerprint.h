/* A fingerprint lists the items, besides the program and its input, that can change a region's counts. Each result has
 * one, and a comparison reports the items that differ. Such a difference is only a note, because a new compiler, for
 * example, changes what the program really costs. */
#pragma once

#include "store/json_fields.h"

enum {
    FINGERPRINT_ENGINE,
    FINGERPRINT_LIBC,
    FINGERPRINT_COMPILER,
    FINGERPRINT_PROCESSOR,
    FINGERPRINT_SETTINGS,
    FINGERPRINT_PINS,
    FINGERPRINT_CACHES,
    FINGERPRINT_FLAGS,
    FINGERPRINT_ITEMS,
};

/* An item that is not known is NULL, and is never reported as a difference. */
typedef struct {
    Name items[FINGERPRINT_ITEMS];
} Fingerprint;

/* A valgrind option as the settings item records it: a value that contains a path is replaced by "PATH". */
const char *fingerprint_option(Arena *arena, const char *option);
/* A sentence for each item that differs. */
Strings fingerprint_differences(Arena *arena, const Fingerprint *old, const Fingerprint *new);
/* NULL if no item is known. */
json_t *fingerprint_to_json(const Fingerprint *fingerprint);
Fingerprint fingerprint_from_json(Fields *fields, const json_t *object);
