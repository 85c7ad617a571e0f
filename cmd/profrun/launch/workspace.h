/* A private temporary folder. If profrun is killed, a helper removes the folder, and first ends every
 * process that was given a path in it. */
#pragma once

#include "base/text.h"
#include "launch/helper.h"

typedef struct {
    const char *path;
    Helper cleaner;
} Workspace;

/* TMPDIR, or else /tmp. */
const char *workspace_root(Arena *arena);
bool workspace_create(Arena *arena, Workspace *workspace, Error *error);
/* At that path, with other letters for the Xs at its end. */
bool workspace_create_as(Arena *arena, const char *pattern, Workspace *workspace, Error *error);
void workspace_remove(Workspace *workspace);
