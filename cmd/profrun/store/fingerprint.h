/* What, besides the program and its input, can change a region's counts. Each result has its own, and a comparison
 * says what differs. That is only a note: a new compiler changes the program's true cost. */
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
    FINGERPRINT_PARTS,
};

/* A part that is not known is NULL, and differs from nothing. */
typedef struct {
    Name parts[FINGERPRINT_PARTS];
} Fingerprint;

/* One of valgrind's options as the settings hold it: with no path. */
const char *fingerprint_option(Arena *arena, const char *option);
/* A sentence for each part that differs. */
Strings fingerprint_differences(Arena *arena, const Fingerprint *old, const Fingerprint *new);
/* NULL if it is not known. */
json_t *fingerprint_to_json(const Fingerprint *fingerprint);
Fingerprint fingerprint_from_json(Fields *fields, const json_t *object);
