/* Uses inotify to see which of the given files or folders are opened, by any process. */
#pragma once

#include "base/text.h"

typedef enum { SEEN_UNKNOWN, SEEN_UNOPENED, SEEN_OPENED } Sighting;

typedef struct {
    int fd;
    VECTOR(int) watches;
} OpenWatch;

OpenWatch watch_files(Arena *arena, Strings paths);
OpenWatch watch_folders(Arena *arena, Strings paths);
/* Returns a Sighting for each path. It is SEEN_UNKNOWN if inotify ran into a limit, or the path did not exist. */
Sighting *watch_end(Arena *arena, OpenWatch *watch);
