/* KCachegrind opens, and adds up, every file whose name begins with the name of the chosen file. Opening
 * callgrind.out.parse would thus also load callgrind.out.parse_line. Such a file gets a view: a symbolic link whose
 * name is not a prefix of any other. */
#pragma once

#include "base/text.h"

/* The link's path, beside the file. */
const char *view_path(Arena *arena, const char *path);
/* The names that are a prefix of another name. */
Strings names_needing_views(Arena *arena, Strings names);
