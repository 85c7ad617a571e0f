/* The commits of a range, along first parents, with the files that each changes. */
#pragma once

#include "base/intern.h"
#include "run/against/git.h"

/* Every commit changes this, as far as a build or a program can see. */
#define GIT_HEAD ".git/HEAD"

typedef struct {
    Name path;
    /* The last is for what is removed, a link, a submodule, a new mode, and git's own settings. */
    enum { FILE_EDITED, FILE_ADDED, FILE_RESHAPED } kind;
} FileChange;

typedef struct {
    const char *id, *parent, *subject; /* `parent` is "" for the first of all */
    int64_t time;                      /* in seconds since 1970 */
    VECTOR(FileChange) changes;
} Commit;
typedef VECTOR(Commit) Commits;

/* The oldest comes first. There may be none. */
bool commits_list(const Repository *repository, const char *range, Commits *commits, Error *error);
/* The same for a range that the user wrote. `has_base` says that the first is not of the range, but its parent: the
 * first commit's change shows only against that. */
bool commits_of_range(const Repository *repository, const char *range, Commits *commits, bool *has_base, Error *error);
