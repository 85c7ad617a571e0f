/* The ELF files that a run turns out to load: those of the program, and any others, which are opened when they are
 * first asked for. */
#pragma once

#include "base/intern.h"
#include "base/table.h"
#include "symbols/frame_index.h"
#include "symbols/program.h"

typedef struct {
    Arena arena;
    const Program *program;
    Objects opened;
    Table frames; /* a FrameIndex for each path */
    Table loops;  /* what loaded_function_loops has answered */
} LoadedObjects;

LoadedObjects loaded_open(const Program *program);
void loaded_close(LoadedObjects *loaded);
/* `path` is a real path. NULL if it is not an ELF object. */
const Object *loaded_object(LoadedObjects *loaded, const char *path);
/* Whether the function jumps back to its first instruction, and never calls it. */
bool loaded_function_loops(LoadedObjects *loaded, Name symbol, Name path);

/* NULL for the system's libraries, whose debug information is slow to unpack, and for a file that is not ELF. */
FrameIndex *loaded_frames(LoadedObjects *loaded, Name path);
