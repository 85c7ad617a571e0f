/* Converts results to and from JSON, for run.json, baselines and reports. It knows only the current format; see
 * upgrade.h.
 *
 * A member that a file's results usually share, such as the fingerprint, is stored once at the top of the file. A
 * region has its own copy only if its value differs. */
#pragma once

#include "store/result.h"

/* Why a region is empty, in the portable form. */
#define NEVER_RAN "it did not run"

typedef enum {
    FORM_WHOLE,
    /* For a baseline, which people commit. It omits paths, and whatever differs between runs of the same work. Of the
     * caveats, it keeps only the kind of each loss. */
    FORM_PORTABLE,
} Form;

/* Includes the shared members, but not the outline. */
json_t *result_to_json(const Result *result, Form form);
/* Adds the shared members to a file's top-level object, and then "regions", with each result under its label. */
void results_to_json(Results results, Form form, json_t *stored);
/* The results are in the order of "regions". */
bool results_from_json(Arena *arena, const json_t *stored, const char *path, Results *results, Error *error);
/* A deep copy, without the costs and the outline. */
Result result_copy(Arena *arena, const Result *result);

/* NULL if they are not known. */
json_t *routines_to_json(const Routines *routines);
Routines routines_from_json(Fields *fields, const json_t *object);

/* NULL if there are none. */
json_t *caveats_to_json(Caveats caveats, Form form);
/* `region` may be NULL. */
Caveats caveats_from_json(Fields *fields, const json_t *parent, const char *region);
/* Sets the error for a region in which `fields` found an invalid member. Always returns false. */
bool fail_on_damaged_region(const Fields *fields, const char *path, const char *region, Error *error);
