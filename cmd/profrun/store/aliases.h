/* The other names of the functions whose calls have a limit. Only the program can tell them, so runs and baselines
 * store them for a later `diff` or `merge`. */
#pragma once

#include "store/json_fields.h"

typedef struct {
    const char *function; /* as the limit names it */
    Strings names;
} Alias;
typedef VECTOR(Alias) Aliases;

Strings aliases_of_function(Aliases aliases, const char *function);
/* NULL if there are none. */
json_t *aliases_to_json(Aliases aliases);
Aliases aliases_from_json(Fields *fields, const json_t *stored);
