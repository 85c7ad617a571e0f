/* What --against and `history` ask of git. git runs in the user's repository, so that the repository's settings,
 * filters and missing objects are handled as for any checkout. But nothing here writes to its index, its branches or
 * its list of work trees, so a kill leaves nothing to repair, and no hook runs. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    Arena *arena;
    const char *top;     /* of the user's work tree, with links followed */
    const char *git_dir; /* absolute */
    /* For a submodule, the remaining fields are not set. */
    const char *purpose;     /* "--against" or "history", for messages */
    const char *head, *base; /* commit IDs; `head` is NULL on a branch with no commits */
    Strings changed;         /* the tracked files that may differ from the base's */
} Repository;

#define FETCH_HISTORY "fetch the history, with `git fetch --unshallow`, or in GitHub Actions with `fetch-depth: 0`"

/* Opens the repository of the current folder. It has no base yet. */
bool repository_open(Arena *arena, const char *purpose, Repository *repository, Error *error);
/* Makes the merge base of HEAD and `ref` its base. `changed` is then sorted. */
bool repository_find_base(Repository *repository, const char *ref, Error *error);
/* Makes the commit the base. `changed` then lists the files in which it differs from HEAD, followed by all tracked
 * files. */
bool repository_set_base(Repository *repository, const char *commit, Error *error);
bool repository_check_ref(const Repository *repository, const char *ref, Error *error);
bool repository_is_shallow(const Repository *repository);
/* Opens the repository, such as a submodule, that is nested at `folder`. False if there is none. */
bool repository_inside(const Repository *repository, const char *folder, Repository *inner);

/* Makes a folder a repository at that commit, for a build that asks git for its version. It gets no files. */
bool repository_without_files(const Repository *repository, const char *commit, const char *folder, Error *error);
/* The same with the commit's files, and with the submodules that the user has. */
bool repository_check_out(const Repository *repository, const char *commit, const char *folder, Error *error);

/* Paths are relative to the top. A folder that is ignored as a whole is listed in place of its files, with a trailing
 * slash. */
typedef enum { FILES_TRACKED, FILES_UNTRACKED, FILES_IGNORED } FileKind;
bool repository_list(const Repository *repository, FileKind kind, Strings *files, Error *error);
/* A file's path in the base, which differs if the file has been renamed since. */
const char *repository_former_path(const Repository *repository, const char *file);
/* Gives the diff from the base, where the file has its `former` path, to the work tree. It has no lines of context. */
bool repository_diff(const Repository *repository, const char *former, const char *file, const char **patch,
                     Error *error);

/* The words of a command, after `git`. */
#define GIT(...) ((const char *const[]){__VA_ARGS__, NULL})
/* `git log` along first parents, oldest first, whatever the user's settings are. */
#define GIT_LOG \
    "log", "--first-parent", "--diff-merges=first-parent", "--reverse", "--root", "--no-show-signature", "--no-color", \
        "--no-follow"
/* Runs git. Returns its output without the final newline, or NULL if it fails. */
const char *git_text(const Repository *repository, const char *const *words, Error *error);
/* Runs git, and splits its output at NUL bytes. */
bool git_entries(const Repository *repository, const char *const *words, Strings *entries, Error *error);

/* profrun's environment, without variables such as GIT_DIR, which would point git in a private tree at the user's
 * repository. */
Strings environment_without_git(Arena *arena);
