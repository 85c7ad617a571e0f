#include "cli/destination.h"

#include <errno.h>

bool destination_open(Arena *arena, const char *path, Destination *destination, Error *error)
{
    *destination = (Destination){.stream = stdout};
    if (!path || equal(path, "-"))
        return true;
    /* A device or a pipe must not be replaced by a file. */
    if (starts_with(path, "/dev/") || (path_real(arena, path) && !is_file(path)))
        return freopen(path, "we", stdout) || FAIL(error, "cannot write %s: %s", path, strerror(errno));
    if (!new_file_open(arena, &destination->file, path, error))
        return false;
    destination->stream = destination->file.stream;
    return true;
}

bool destination_close(Destination *destination, Error *error)
{
    return destination->stream == stdout || new_file_commit(&destination->file, error);
}
