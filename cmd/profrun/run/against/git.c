#include "run/against/git.h"

#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "launch/environment.h"
#include "launch/signals.h"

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

/* With no `git_dir`, git looks for the repository from here, and checks who owns it. `index` may be NULL. */
static bool run_git(const Repository *repository, const char *index, const char *const *words, Captured *captured,
                    Error *error)
{
    Arena *arena = repository->arena;
    Strings command =
        split(arena,
              "git --no-optional-locks -c core.hooksPath=/dev/null -c core.fsmonitor=false -c "
              "core.splitIndex=false -c index.sparse=false -c submodule.recurse=false -c init.defaultRefFormat=files",
              ' ');
    if (repository->git_dir) {
        PUSH(arena, command, format(arena, "--git-dir=%s", repository->git_dir));
        PUSH(arena, command, format(arena, "--work-tree=%s", repository->top));
    }
    for (const char *const *word = words; *word; word++)
        PUSH(arena, command, *word);
    /* In a git hook, GIT_DIR is set without GIT_WORK_TREE, and git would then take the current folder for the top. So
     * git's variables are kept only if GIT_WORK_TREE is set too. */
    bool is_placed_by_user = !repository->git_dir && getenv("GIT_WORK_TREE");
    Spawn spawn = {.argv = as_argv(arena, command),
                   .environment = is_placed_by_user ? (Strings){0} : environment_without_git(arena),
                   .cwd = repository->top,
                   .before_exec = signals_restore};
    if (index)
        PUSH(arena, spawn.environment, format(arena, "GIT_INDEX_FILE=%s", index));
    if (!process_capture(arena, spawn, false, captured, error))
        return FAIL(error, "%s needs git: %s", repository->purpose ? repository->purpose : "a build", error->message);
    return captured->status == 0 ||
           FAIL(error, "git %s failed: %s", words[0], trimmed(arena, last_lines(arena, captured->errors)));
}

const char *git_text(const Repository *repository, const char *const *words, Error *error)
{
    Captured captured;
    if (!run_git(repository, NULL, words, &captured, error))
        return NULL;
    return copy_bytes(repository->arena, captured.output, captured.output_length - ends_with(captured.output, "\n"));
}

bool git_entries(const Repository *repository, const char *const *words, Strings *entries, Error *error)
{
    Captured listing;
    *entries = (Strings){0};
    if (!run_git(repository, NULL, words, &listing, error))
        return false;
    for (const char *entry = listing.output; entry < listing.output + listing.output_length; entry += strlen(entry) + 1)
        PUSH(repository->arena, *entries, entry);
    return true;
}

static const char *commit_of(const Repository *repository, const char *ref)
{
    Error ignored;
    return git_text(
        repository,
        GIT("rev-parse", "--verify", "--quiet", "--end-of-options", format(repository->arena, "%s^{commit}", ref)),
        &ignored);
}

bool repository_is_shallow(const Repository *repository)
{
    Error ignored;
    return equal_or_null(git_text(repository, GIT("rev-parse", "--is-shallow-repository"), &ignored), "true");
}

/* A user who copies an example may name `main` where the first branch is `master`, or a branch that is only remote. */
static const char *suggest_ref(const Repository *repository, const char *ref)
{
    Arena *arena = repository->arena;
    const char *other = equal(ref, "main") ? "master" : equal(ref, "master") ? "main" : ref;
    const char *candidates[] = {format(arena, "origin/%s", ref), other, format(arena, "origin/%s", other)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (commit_of(repository, candidates[i]))
            return format(arena, "; did you mean %s?", candidates[i]);
    return "";
}

bool repository_check_ref(const Repository *repository, const char *ref, Error *error)
{
    if (commit_of(repository, ref))
        return true;
    if (repository_is_shallow(repository))
        return FAIL(error, "this is a shallow clone, and it has no commit named '%s'\n  " FETCH_HISTORY, ref);
    return FAIL(error, "%s: there is no branch or commit named '%s'%s", repository->purpose, ref,
                suggest_ref(repository, ref));
}

static bool find_base(Repository *repository, const char *ref, Error *error)
{
    Error ignored;
    bool is_shallow = repository_is_shallow(repository);
    const char *head = repository->head, *other = commit_of(repository, ref);
    if (!head)
        return FAIL(error, "--against needs a commit to compare with, and this branch has none yet");
    if (!other)
        return repository_check_ref(repository, ref, error);
    const char *base = repository->base = git_text(repository, GIT("merge-base", head, other), &ignored);
    /* If a shallow clone cuts off either history before it reaches this common commit, the true merge base may be among
     * the missing commits. */
    const char *cuts =
        base && is_shallow
            ? git_text(repository, GIT("rev-list", "--max-parents=0", head, other, "--not", base), &ignored)
            : "";
    if (is_shallow && (!base || !cuts || *cuts))
        return FAIL(error, "this is a shallow clone, so the merge base with '%s' is not known\n  " FETCH_HISTORY, ref);
    return base || FAIL(error, "HEAD and '%s' have no commit in common", ref);
}

/* Unlike --name-only, --numstat leaves out a file whose content is the same and whose time alone has changed. */
static bool find_changed(Repository *repository, Error *error)
{
    if (!git_entries(repository,
                     GIT("diff-index", "--numstat", "-z", "--no-renames", "--ignore-submodules", repository->base),
                     &repository->changed, error))
        return false;
    EACH (entry, repository->changed)
        for (int i = 0; i < 2 && strchr(*entry, '\t'); i++)
            *entry = strchr(*entry, '\t') + 1;
    SORT(repository->changed, compare_strings);
    return true;
}

bool repository_open(Arena *arena, const char *purpose, Repository *repository, Error *error)
{
    Repository here = {arena, .purpose = purpose};
    const char *top = git_text(&here, GIT("rev-parse", "--show-toplevel"), error),
               *git_dir = top ? git_text(&here, GIT("rev-parse", "--absolute-git-dir"), error) : NULL;
    *repository = (Repository){arena, git_dir ? path_real(arena, top) : NULL, git_dir, .purpose = purpose};
    if (!repository->top)
        return FAIL(error, "%s needs a git work tree: %s", purpose, git_dir ? top : error->message);
    repository->head = commit_of(repository, "HEAD");
    return true;
}

bool repository_find_base(Repository *repository, const char *ref, Error *error)
{
    return find_base(repository, ref, error) && find_changed(repository, error);
}

/* Only commits are compared. If git opened the user's files, the watch on another commit's build would take that build
 * to have read them. */
bool repository_set_base(Repository *repository, const char *commit, Error *error)
{
    Strings tracked;
    repository->base = commit;
    if (!repository_list(repository, FILES_TRACKED, &tracked, error) ||
        !git_entries(repository,
                     GIT("diff-tree", "-r", "--name-only", "-z", "--no-renames", commit,
                         repository->head ? repository->head : commit),
                     &repository->changed, error))
        return false;
    EACH (file, tracked)
        PUSH(repository->arena, repository->changed, *file);
    return true;
}

bool repository_inside(const Repository *repository, const char *folder, Repository *inner)
{
    Arena *arena = repository->arena;
    const char *top = path_normal(arena, path_join(arena, repository->top, folder));
    *inner = (Repository){arena, top, .git_dir = path_join(arena, top, ".git")};
    return path_taken(inner->git_dir);
}

static bool write_text(Arena *arena, const char *path, const char *text, Error *error)
{
    NewFile file;
    if (!new_file_open(arena, &file, path, error))
        return false;
    fprintf(file.stream, "%s\n", text);
    return new_file_commit(&file, error);
}

/* NULL if git fails. */
static const char *path_in_git_dir(const Repository *repository, const char *name, Error *error)
{
    const char *path = git_text(repository, GIT("rev-parse", "--git-path", name), error);
    return path ? path_join(repository->arena, repository->top, path) : NULL;
}

/* The new repository shares the user's objects as alternates, and has the same tags and shallow boundary. */
static bool make_repository(const Repository *repository, const char *commit, const char *folder, Error *error)
{
    Arena *arena = repository->arena;
    Repository made = {arena, folder, .git_dir = path_join(arena, folder, ".git")};
    const char *hashes = git_text(repository, GIT("rev-parse", "--show-object-format"), error),
               *objects = hashes ? path_in_git_dir(repository, "objects", error) : NULL,
               *cuts = objects ? path_in_git_dir(repository, "shallow", error) : NULL,
               *tags = cuts ? git_text(repository,
                                       GIT("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"), error)
                            : NULL;
    return tags && make_folders(folder, error) &&
           git_text(&made, GIT("init", "--quiet", "--template=", format(arena, "--object-format=%s", hashes)), error) &&
           git_text(&made, GIT("config", "remote.origin.url", repository->top), error) &&
           write_text(arena, path_join(arena, made.git_dir, "objects/info/alternates"), objects, error) &&
           write_text(arena, path_join(arena, made.git_dir, "HEAD"), commit, error) &&
           (!*tags || write_text(arena, path_join(arena, made.git_dir, "packed-refs"), tags, error)) &&
           (!is_file(cuts) || copy_file(cuts, path_join(arena, made.git_dir, "shallow"), error));
}

static bool read_tree(const Repository *repository, const char *commit, const char *folder, bool writes_files,
                      Error *error)
{
    Captured captured;
    Repository elsewhere = {repository->arena, folder, .git_dir = repository->git_dir};
    return make_repository(repository, commit, folder, error) &&
           run_git(&elsewhere, path_join(repository->arena, folder, ".git/index"),
                   GIT("read-tree", "--reset", writes_files ? "-u" : "-i", commit), &captured, error);
}

bool repository_without_files(const Repository *repository, const char *commit, const char *folder, Error *error)
{
    commit = commit_of(repository, commit);
    return !commit || read_tree(repository, commit, folder, false, error);
}

bool repository_check_out(const Repository *repository, const char *commit, const char *folder, Error *error)
{
    Arena *arena = repository->arena;
    Strings entries;
    if (!commit_of(repository, commit))
        return FAIL(error,
                    "the submodule %s lacks the commit %.7s; run `git fetch` there, with --unshallow if it is shallow",
                    repository->top, commit);
    if (!read_tree(repository, commit, folder, true, error) ||
        !git_entries(repository, GIT("ls-tree", "-r", "-z", commit), &entries, error))
        return false;
    EACH (entry, entries) {
        Repository submodule;
        const char *linked = after(*entry, "160000 commit "), *tab = linked ? strchr(linked, '\t') : NULL;
        if (tab && repository_inside(repository, tab + 1, &submodule) &&
            !repository_check_out(&submodule, copy_bytes(arena, linked, (size_t)(tab - linked)),
                                  path_join(arena, folder, tab + 1), error))
            return false;
    }
    return true;
}

bool repository_list(const Repository *repository, FileKind kind, Strings *files, Error *error)
{
    const char *const *const commands[] = {
        [FILES_TRACKED] = GIT("ls-files", "-z"),
        [FILES_UNTRACKED] = GIT("ls-files", "-z", "--others", "--exclude-standard"),
        [FILES_IGNORED] = GIT("ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory")};
    return git_entries(repository, commands[kind], files, error);
}

const char *repository_former_path(const Repository *repository, const char *file)
{
    Error ignored;
    Strings entries = {0};
    if (!git_text(repository, GIT("cat-file", "-e", format(repository->arena, "%s:%s", repository->base, file)),
                  &ignored))
        git_entries(repository,
                    GIT("diff-index", "--name-status", "-z", "--find-renames", "--diff-filter=R", repository->base),
                    &entries, &ignored);
    for (size_t i = 0; i + 2 < entries.count; i += 3)
        if (equal(entries.items[i + 2], file))
            return entries.items[i + 1];
    return file;
}

bool repository_diff(const Repository *repository, const char *former, const char *file, const char **patch,
                     Error *error)
{
    Arena *arena = repository->arena;
    *patch = git_text(repository,
                      GIT("diff-index", "--unified=0", "--text", "--find-renames", repository->base, "--",
                          format(arena, ":(literal)%s", former), format(arena, ":(literal)%s", file)),
                      error);
    return *patch != NULL;
}
