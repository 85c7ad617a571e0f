/* A workspace is a private temporary folder. If profrun is killed, a helper process first kills every process that has
 * a path inside the folder in its arguments or environment, and then removes the folder. */
#pragma once

#include "base/text.h"
#include "launch/helper.h"

typedef struct {
    const char *path;
    Helper cleaner;
} Workspace;

/* Removes the files that a workspace's processes made outside it. The helper calls this after it has killed them. */
typedef void Sweeper(const char *workspace);

/* TMPDIR, or else /tmp. */
const char *workspace_root(Arena *arena);
/* `sweep` may be NULL. */
bool workspace_create(Arena *arena, Sweeper *sweep, Workspace *workspace, Error *error);
/* Creates it at `pattern`, whose trailing Xs are replaced by random characters. */
bool workspace_create_as(Arena *arena, const char *pattern, Workspace *workspace, Error *error);
void workspace_remove(Workspace *workspace);
