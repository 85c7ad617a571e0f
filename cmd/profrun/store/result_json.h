/* The one codec of a result, for run.json, baselines and reports in JSON. It knows only today's format; see upgrade.h.
 *
 * What a file's results mostly share, such as the fingerprint, stands once at its top, and in a region only where that
 * region's differs. */
#pragma once

#include "store/result.h"

/* Why a region is empty, in the portable form. */
#define NEVER_RAN "it did not run"

typedef enum {
    FORM_WHOLE,
    /* For a baseline, which people commit: nothing that names a path, or differs between runs of the same work. Of the
     * caveats, only the kinds of its losses stay. */
    FORM_PORTABLE,
} Form;

/* With all that it shares, and without its outline. */
json_t *result_to_json(const Result *result, Form form);
/* Adds "regions" to a file's object, each under its label, and before that, what they share. */
void results_to_json(Results results, Form form, json_t *stored);
/* They are in the order of "regions". */
bool results_from_json(Arena *arena, const json_t *stored, const char *path, Results *results, Error *error);
/* One that shares no memory with the original, and has neither costs nor an outline. */
Result result_copy(Arena *arena, const Result *result);

/* NULL if they are not known. */
json_t *routines_to_json(const Routines *routines);
Routines routines_from_json(Fields *fields, const json_t *object);

/* NULL if there are none. */
json_t *caveats_to_json(Caveats caveats, Form form);
/* `region` may be NULL. */
Caveats caveats_from_json(Fields *fields, const json_t *parent, const char *region);
/* For a region that `fields` has found fault with. Always false. */
bool fail_on_damaged_region(const Fields *fields, const char *path, const char *region, Error *error);
