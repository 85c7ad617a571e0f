/* The commits of a range, along first parents, with the files that each changes. */
#pragma once

#include "base/intern.h"
#include "run/against/git.h"

/* Every commit is taken to edit this file, since a build or a program may read it. */
#define GIT_HEAD ".git/HEAD"

typedef struct {
    Name path;
    /* FILE_RESHAPED is any other change: a removal, a link, a submodule, a new mode, or a file of git's settings. */
    enum { FILE_EDITED, FILE_ADDED, FILE_RESHAPED } kind;
} FileChange;

typedef struct {
    const char *id, *parent, *subject; /* `parent` is "" for a root commit */
    int64_t time;                      /* in seconds since 1970 */
    VECTOR(FileChange) changes;
} Commit;
typedef VECTOR(Commit) Commits;

/* The oldest comes first. There may be none. */
bool commits_list(const Repository *repository, const char *range, Commits *commits, Error *error);
/* The same for a range that the user wrote. `has_base` is set if the first commit listed is the parent of the range,
 * which is needed to show the change that the range's first commit made. */
bool commits_of_range(const Repository *repository, const char *range, Commits *commits, bool *has_base, Error *error);
