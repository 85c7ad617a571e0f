/* A private temporary folder. If profrun is killed, a helper removes the folder, and first ends every
 * process that was given a path in it. */
#pragma once

#include "base/text.h"
#include "launch/helper.h"

typedef struct {
    const char *path;
    Helper cleaner;
} Workspace;

/* Removes what the users of a workspace made outside it. The helper calls it once it has ended them. */
typedef void Sweeper(const char *workspace);

/* TMPDIR, or else /tmp. */
const char *workspace_root(Arena *arena);
/* `sweep` may be NULL. */
bool workspace_create(Arena *arena, Sweeper *sweep, Workspace *workspace, Error *error);
/* At that path, with other letters for the Xs at its end. */
bool workspace_create_as(Arena *arena, const char *pattern, Workspace *workspace, Error *error);
void workspace_remove(Workspace *workspace);
