/* What --against and `history` ask of git. It works in the user's repository, so that its settings, filters and missing
 * objects are dealt with as for any checkout. But nothing here writes to its index, its branches or its list of work
 * trees, so a kill leaves nothing to repair, and no hook runs. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    Arena *arena;
    const char *top;     /* of the user's work tree, with links followed */
    const char *git_dir; /* absolute */
    /* A submodule has none of these. */
    const char *purpose;     /* "--against" or "history", for messages */
    const char *head, *base; /* commits; the first is NULL on a branch that has none */
    Strings changed;         /* the tracked files that may differ from the base's */
} Repository;

#define FETCH_HISTORY "fetch the history, with `git fetch --unshallow`, or in GitHub Actions with `fetch-depth: 0`"

/* That of the current folder. It has no base yet. */
bool repository_open(Arena *arena, const char *purpose, Repository *repository, Error *error);
/* Makes the merge base of HEAD and `ref` its base. `changed` is then sorted. */
bool repository_find_base(Repository *repository, const char *ref, Error *error);
/* `changed` then has the files that differ from HEAD's, and after them all that are tracked. */
bool repository_set_base(Repository *repository, const char *commit, Error *error);
bool repository_check_ref(const Repository *repository, const char *ref, Error *error);
bool repository_is_shallow(const Repository *repository);
/* False unless that folder of it holds another. */
bool repository_inside(const Repository *repository, const char *folder, Repository *inner);

/* Makes a folder a repository at that commit, for a build that asks git for its version. It gets no files. */
bool repository_stand_in(const Repository *repository, const char *commit, const char *folder, Error *error);
/* The same with the commit's files, and with the submodules that the user has. */
bool repository_check_out(const Repository *repository, const char *commit, const char *folder, Error *error);

/* Paths are relative to the top. A folder of which all is ignored stands for its files, and ends with a slash. */
typedef enum { FILES_TRACKED, FILES_UNTRACKED, FILES_IGNORED } FileKind;
bool repository_list(const Repository *repository, FileKind kind, Strings *files, Error *error);
/* A file's path in the base, which is another if it has been renamed since. */
const char *repository_former_path(const Repository *repository, const char *file);
/* From the base, where the file has its `former` path, to the work tree. It has no lines of context. */
bool repository_diff(const Repository *repository, const char *former, const char *file, const char **patch,
                     Error *error);

/* The words of a command, after `git`. */
#define GIT(...) ((const char *const[]){__VA_ARGS__, NULL})
/* First parents, the oldest first, whatever the user's settings are. */
#define GIT_LOG \
    "log", "--first-parent", "--diff-merges=first-parent", "--reverse", "--root", "--no-show-signature", "--no-color", \
        "--no-follow"
/* Its output without the last line's end; or NULL. */
const char *git_text(const Repository *repository, const char *const *words, Error *error);
/* Its output, parted at zero bytes. */
bool git_entries(const Repository *repository, const char *const *words, Strings *entries, Error *error);

/* profrun's own, without what would lead git from another folder back to the user's repository. */
Strings environment_without_git(Arena *arena);
