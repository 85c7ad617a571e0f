/* What must not be in a file that is made to be shared: the user's home, and the program's arguments. */
#pragma once

#include "base/json.h"

/* With "~" for this user's home, and for any folder in /home: a run may come from another account. */
const char *without_home(Arena *arena, const char *text);
/* The same for every string and key in it. */
void json_remove_home(json_t *value);
/* With "…" for each of these arguments, and for the value of each that is an option. */
const char *without_arguments(Arena *arena, const char *text, Strings arguments);
