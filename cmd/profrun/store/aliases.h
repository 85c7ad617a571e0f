/* An alias is another name of a function: a second symbol, or the IFUNC that the function implements. A limit on a
 * function's calls may use any alias. Only the program's symbols reveal aliases, so runs and baselines store the
 * aliases of the functions that ran. */
#pragma once

#include "store/json_fields.h"

typedef struct {
    Name function; /* as a limit may name it */
    Strings names; /* as a report shows it */
} Alias;
typedef VECTOR(Alias) Aliases;

void aliases_add(Arena *arena, Aliases *aliases, const char *function, const char *shown);
void aliases_join(Arena *arena, Aliases *into, Aliases from);
/* The names under which a report shows the functions that a limit's name means. */
Strings aliases_of_function(Arena *arena, Aliases aliases, const char *function);
/* NULL if there are none. */
json_t *aliases_to_json(Aliases aliases);
Aliases aliases_from_json(Fields *fields, const json_t *stored);
