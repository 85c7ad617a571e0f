/* Standard output, or the file that -o names, which appears whole or not at all. */
#pragma once

#include "base/files.h"

typedef struct {
    NewFile file;
    FILE *stream;
} Destination;

/* `path` is NULL or "-" for standard output. */
bool destination_open(Arena *arena, const char *path, Destination *destination, Error *error);
bool destination_close(Destination *destination, Error *error);
