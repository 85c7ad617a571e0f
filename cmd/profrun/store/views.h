/* KCachegrind opens, and adds up, every file whose name begins with that of the chosen one. So a file that others
 * begin like, as callgrind.out.parse_line begins like callgrind.out.parse, gets a link that opens alone. */
#pragma once

#include "base/text.h"

/* The link's path, beside the file. */
const char *view_path(Arena *arena, const char *path);
/* Those of the names that another begins with. */
Strings names_needing_views(Arena *arena, Strings names);
