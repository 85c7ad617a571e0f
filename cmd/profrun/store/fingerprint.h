/* What, besides the program and its input, can change the counts. Runs and baselines store it, and a comparison says
 * what differs. */
#pragma once

#include "engines/engine.h"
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
    const char *parts[FINGERPRINT_PARTS];
} Fingerprint;

Fingerprint fingerprint_of(const Job *job, const Engine *engine, const Plan *plan, const Measurement *measurement);
/* As in Profile; 0 if it was not made under `reproducible`. */
unsigned fingerprint_pins(Arena *arena, const Fingerprint *fingerprint);
bool fingerprint_is_known(const Fingerprint *fingerprint);
/* A sentence for each part that differs. */
Strings fingerprint_differences(Arena *arena, const Fingerprint *old, const Fingerprint *new);
/* NULL if it is not known. */
json_t *fingerprint_to_json(const Fingerprint *fingerprint);
Fingerprint fingerprint_from_json(Fields *fields, const json_t *stored);
/* False for a run with `inner: no`. */
bool fingerprint_sees_inner_calls(const Fingerprint *fingerprint);
