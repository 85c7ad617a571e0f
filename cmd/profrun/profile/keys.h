/* The keys of a profile. Each is one row of a table. An unknown or repeated key is an error, never passed over. */
#pragma once

#include "profile/values.h"

/* The value of `extends`, if the document has one. */
bool keys_find_base(Arena *arena, const Node *root, LocatedText *base, Error *error);
/* Applies the document's keys to `profile`, overriding what it holds already. */
bool keys_apply(Arena *arena, const Node *root, Profile *profile, Error *error);
/* Every key, as "stacks" or "regions.within". The schema and the manual are tested against this. */
Strings keys_list(Arena *arena);
/* auto, yes or no, as `instr-atstart` and its flag take them. */
bool parse_start_mode(const char *text, StartMode *mode);
