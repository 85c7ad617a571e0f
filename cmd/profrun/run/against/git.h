/* What --against asks of git. It works in the user's repository, so that its settings, filters and missing objects are
 * dealt with as for any checkout. But nothing here writes to its index, its branches or its list of work trees, so a
 * kill leaves nothing to repair, and no hook runs. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    Arena *arena;
    const char *top;     /* of the user's work tree, with links followed */
    const char *git_dir; /* absolute */
    /* A submodule has none of these. */
    const char *head, *base; /* commits */
    Strings changed;         /* the tracked files that may differ from the base's, sorted */
} Repository;

/* Finds the repository of the current folder, and the merge base of HEAD and `ref`. */
bool repository_open(Arena *arena, const char *ref, Repository *repository, Error *error);
/* False unless that folder of it holds another. */
bool repository_inside(const Repository *repository, const char *folder, Repository *inner);

/* Makes a folder a repository at that commit, for a build that asks git for its version. It gets no files. */
bool repository_stand_in(const Repository *repository, const char *commit, const char *folder, Error *error);
/* The same with the commit's files, and with the submodules that the user has. */
bool repository_check_out(const Repository *repository, const char *commit, const char *folder, Error *error);

/* Paths are relative to the top. A folder of which all is ignored stands for its files, and ends with a slash. */
typedef enum { FILES_TRACKED, FILES_UNTRACKED, FILES_IGNORED } FileKind;
bool repository_list(const Repository *repository, FileKind kind, Strings *files, Error *error);
/* From the base to the work tree, with no lines of context. */
bool repository_diff(const Repository *repository, const char *file, const char **patch, Error *error);

/* profrun's own, without what would lead git from another folder back to the user's repository. */
Strings environment_without_git(Arena *arena);
