/* Sees which of some files any process opens, or which of some folders it lists. */
#pragma once

#include "base/text.h"

typedef enum { SEEN_UNKNOWN, SEEN_UNOPENED, SEEN_OPENED } Sighting;

typedef struct {
    int fd;
    VECTOR(int) watches;
} OpenWatch;

OpenWatch watch_files(Arena *arena, Strings paths);
OpenWatch watch_folders(Arena *arena, Strings paths);
/* Returns one for each path. It is unknown where the system had no room to watch, or there was no such file. */
Sighting *watch_end(Arena *arena, OpenWatch *watch);
