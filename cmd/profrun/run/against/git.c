#include "run/against/git.h"

#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "launch/environment.h"
#include "launch/signals.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FETCH_HISTORY "fetch the history, with `git fetch --unshallow`, or in GitHub Actions with `fetch-depth: 0`"

Strings environment_without_git(Arena *arena)
{
    Strings environment = {0};
    Strings names =
        split(arena, "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR GIT_PREFIX", ' ');
    for (char **variable = environ; *variable; variable++)
        PUSH(arena, environment, *variable);
    EACH (name, names)
        environment_apply(arena, &environment, *name);
    return environment;
}

/* With no folder, it runs here and in the user's own environment. */
static bool run_git(Arena *arena, const char *folder, const char *const *words, Captured *captured, Error *error)
{
    Strings command = split(arena, "git --no-optional-locks -c core.hooksPath=/dev/null -c core.fsmonitor=false", ' ');
    for (const char *const *word = words; *word; word++)
        PUSH(arena, command, *word);
    Spawn spawn = {.argv = as_argv(arena, command),
                   .environment = folder ? environment_without_git(arena) : (Strings){0},
                   .cwd = folder,
                   .before_exec = signals_restore};
    if (!process_capture(arena, spawn, false, captured, error))
        return FAIL(error, "--against needs git: %s", error->message);
    return captured->status == 0 ||
           FAIL(error, "git %s failed: %s", words[0], trimmed(arena, last_lines(arena, captured->errors)));
}

/* Its output without the last line's end; or NULL. */
static const char *ask_git(Arena *arena, const char *folder, const char *const *words, Error *error)
{
    Captured captured;
    if (!run_git(arena, folder, words, &captured, error))
        return NULL;
    return copy_bytes(arena, captured.output, captured.output_length - ends_with(captured.output, "\n"));
}

static Strings entries_of(Arena *arena, const Captured *listing)
{
    Strings entries = {0};
    for (const char *entry = listing->output; entry < listing->output + listing->output_length;
         entry += strlen(entry) + 1)
        PUSH(arena, entries, entry);
    return entries;
}

static const char *commit_of(Arena *arena, const char *folder, const char *ref)
{
    Error ignored;
    return ask_git(arena, folder,
                   WORDS("rev-parse", "--verify", "--quiet", "--end-of-options", format(arena, "%s^{commit}", ref)),
                   &ignored);
}

static bool fail_on_ref(Arena *arena, const char *ref, bool is_shallow, Error *error)
{
    const char *remote = format(arena, "origin/%s", ref);
    if (is_shallow)
        return FAIL(error, "this is a shallow clone, and it has no commit named '%s'\n  " FETCH_HISTORY, ref);
    return FAIL(error, "--against: there is no branch or commit named '%s'%s", ref,
                commit_of(arena, NULL, remote) ? format(arena, "; did you mean %s?", remote) : "");
}

bool repository_open(Arena *arena, const char *ref, Repository *repository, Error *error)
{
    Error ignored;
    const char *top = ask_git(arena, NULL, WORDS("rev-parse", "--show-toplevel"), error);
    *repository = (Repository){arena, .top = top ? path_real(arena, top) : NULL};
    if (!repository->top)
        return FAIL(error, "--against needs a git work tree: %s", top ? top : error->message);
    const char *shallow = ask_git(arena, NULL, WORDS("rev-parse", "--is-shallow-repository"), &ignored);
    bool is_shallow = shallow && equal(shallow, "true");
    const char *head = commit_of(arena, NULL, "HEAD"), *other = commit_of(arena, NULL, ref);
    if (!head)
        return FAIL(error, "--against needs a commit to compare with, and this branch has none yet");
    if (!other)
        return fail_on_ref(arena, ref, is_shallow, error);
    const char *base = ask_git(arena, NULL, WORDS("merge-base", head, other), &ignored);
    /* Where history is cut off above the common commit, a later one may lie behind the cut. */
    const char *cuts =
        base && is_shallow
            ? ask_git(arena, NULL, WORDS("rev-list", "--max-parents=0", head, other, "--not", base), &ignored)
            : "";
    if (is_shallow && (!base || !cuts || *cuts))
        return FAIL(error, "this is a shallow clone, so the merge base with '%s' is not known\n  " FETCH_HISTORY, ref);
    repository->base = base;
    repository->is_head = base && equal(base, head);
    return base || FAIL(error, "HEAD and '%s' have no commit in common", ref);
}

/* A clone of a shallow repository borrows nothing, and has only what its branches reach. */
static bool lend_objects(Arena *arena, const char *source, const char *folder, Error *error)
{
    const char *objects = ask_git(arena, source, WORDS("rev-parse", "--git-path", "objects"), error);
    NewFile alternates;
    if (!objects || !new_file_open(arena, &alternates, path_join(arena, folder, ".git/objects/info/alternates"), error))
        return false;
    fprintf(alternates.stream, "%s\n", path_join(arena, source, objects));
    return new_file_commit(&alternates, error);
}

static bool check_out(Arena *arena, const char *source, const char *commit, const char *folder, Error *error)
{
    Captured captured;
    if (!commit_of(arena, source, commit))
        return FAIL(error,
                    "the submodule %s lacks the commit %.7s; run `git fetch` there, with --unshallow if it is shallow",
                    source, commit);
    if (!run_git(arena, folder, WORDS("clone", "--quiet", "--shared", "--no-checkout", source, "."), &captured,
                 error) ||
        !lend_objects(arena, source, folder, error) ||
        !run_git(arena, folder, WORDS("checkout", "--quiet", "--force", "--detach", commit), &captured, error) ||
        !run_git(arena, folder, WORDS("ls-tree", "-r", "-z", commit), &captured, error))
        return false;
    Strings entries = entries_of(arena, &captured);
    EACH (entry, entries) {
        const char *linked = after(*entry, "160000 commit "), *tab = linked ? strchr(linked, '\t') : NULL;
        const char *submodule = tab ? path_join(arena, source, tab + 1) : NULL;
        if (submodule && path_taken(path_join(arena, submodule, ".git")) &&
            !check_out(arena, submodule, copy_bytes(arena, linked, (size_t)(tab - linked)),
                       path_join(arena, folder, tab + 1), error))
            return false;
    }
    return true;
}

bool repository_check_out(const Repository *repository, const char *folder, Error *error)
{
    SCRATCH(arena);
    return check_out(&arena, repository->top, repository->base, folder, error);
}

Strings repository_files(const Repository *repository, const char *tail)
{
    Arena *arena = repository->arena;
    Captured captured;
    Error ignored;
    if (!run_git(arena, repository->top, WORDS("ls-files", "-z"), &captured, &ignored))
        return (Strings){0};
    Strings files = entries_of(arena, &captured);
    const char *ending = *tail == '/' ? tail : format(arena, "/%s", tail);
    KEEP_THOSE(files, file, ends_with(path_join(arena, repository->top, *file), ending));
    return files;
}

bool repository_diff(const Repository *repository, const char *file, const char **patch, Error *error)
{
    Arena *arena = repository->arena;
    *patch = ask_git(
        arena, repository->top,
        WORDS("diff-index", "--unified=0", "--text", repository->base, "--", format(arena, ":(literal)%s", file)),
        error);
    return *patch != NULL;
}
