/* Removes private text from files that are meant to be shared: the user's home folder, and the program's arguments. */
#pragma once

#include "base/json.h"

/* Replaces this user's home with "~". So too any folder in /home, since a run may come from another account. */
const char *without_home(Arena *arena, const char *text);
/* Applies without_home to every string and key in the value. */
void json_remove_home(json_t *value);
/* Replaces each of the arguments with "…", and also the VALUE of any that has the form NAME=VALUE. */
const char *without_arguments(Arena *arena, const char *text, Strings arguments);
