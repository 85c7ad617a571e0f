/* What --against asks of git. Nothing here writes in the user's repository: not to its index, its branches or its list
 * of work trees. So a kill leaves nothing to repair. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    Arena *arena;
    const char *top;  /* of the user's work tree, with links followed */
    const char *base; /* the commit */
    bool is_head;     /* that is the one that is checked out */
} Repository;

/* Finds the repository of the current folder, and the merge base of HEAD and `ref`. */
bool repository_open(Arena *arena, const char *ref, Repository *repository, Error *error);
/* Fills an empty folder with a clone at the base, and with the submodules that the user has. No hook runs. */
bool repository_check_out(const Repository *repository, const char *folder, Error *error);
/* The files whose paths end so, relative to the top. */
Strings repository_files(const Repository *repository, const char *tail);
/* From the base to the work tree, with no lines of context. */
bool repository_diff(const Repository *repository, const char *file, const char **patch, Error *error);

/* profrun's own, without what would lead git from another folder back to the user's repository. */
Strings environment_without_git(Arena *arena);
