/* Standard output, or the file that -o names. A regular file is replaced atomically. */
#pragma once

#include "base/files.h"

typedef struct {
    NewFile file;
    FILE *stream;
} Destination;

/* `path` is NULL or "-" for standard output. */
bool destination_open(Arena *arena, const char *path, Destination *destination, Error *error);
bool destination_close(Destination *destination, Error *error);
