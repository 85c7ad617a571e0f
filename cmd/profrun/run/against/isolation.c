#include "run/against/isolation.h"

#include "base/process.h"
#include "launch/environment.h"
#include "run/against/file_kinds.h"
#include "run/runners/runners.h"
#include "run/setup.h"

enum { MAX_WATCHED = 1000 };

SourceWatch source_watch_begin(const PrivateTree *tree)
{
    Arena *arena = tree->repository->arena;
    SourceWatch watch = {.tree = tree};
    EACH (file, tree->repository->changed) {
        const char *users = path_join(arena, tree->repository->top, *file), *own = path_join(arena, tree->top, *file);
        if (watch.paths.count / 2 < MAX_WATCHED && is_file(users) && is_file(own) && is_code(own)) {
            PUSH(arena, watch.paths, users);
            PUSH(arena, watch.paths, own);
        }
    }
    watch.opens = watch_files(arena, watch.paths);
    return watch;
}

const char *source_watch_end(SourceWatch *watch)
{
    const Sighting *sightings = watch_end(watch->tree->repository->arena, &watch->opens);
    for (size_t i = 0; i < watch->paths.count; i += 2)
        if (sightings[i] == SEEN_OPENED && sightings[i + 1] == SEEN_UNOPENED)
            return watch->paths.items[i];
    return NULL;
}

static bool check_program(const PrivateTree *tree, const char *name, const char *cwd, const char *hint, Error *error)
{
    SCRATCH(arena);
    Error ignored;
    const char *found = find_command(&arena, name, getenv("PATH"), NULL, &ignored), *top = tree->repository->top;
    found = found || !cwd ? found : find_command(&arena, name, getenv("PATH"), cwd, &ignored);
    if (!found && strchr(name, '/') && ignored.status == STATUS_NOT_FOUND)
        return FAIL(error, "%s: no such file%s", name, hint);
    const char *path = found ? path_real(&arena, found) : NULL;
    if (!path || path_below(path, tree->top) || starts_with(path, "/usr/bin/") || starts_with(path, "/usr/sbin/") ||
        is_system_path(path) || is_of_virtual_environment(path_folder(&arena, found)))
        return true;
    if (path_below(path, top))
        return FAIL(error,
                    "%s is left from an earlier build, so both sides would run the same program\n  `build` must make "
                    "the program",
                    path);
    return FAIL(error,
                "%s is outside the work tree %s, so both sides would run the same program\n  build it in "
                "the tree; or if it only runs the tree's code, start it from a script there",
                path, top);
}

bool check_programs(const PrivateTree *tree, const Profile *profile, const RunOptions *options, Error *error)
{
    SCRATCH(arena);
    for (size_t i = 0; i < MAX(profile->cases.count, 1); i++) {
        const Case *listed = profile->cases.count ? &profile->cases.items[i] : NULL;
        Strings command = command_of(&arena, options, profile, listed);
        if (command.count && !starts_tests(&arena, profile, options) &&
            !check_program(tree, command.items[0], folder_of_case(profile, listed).text, options->not_found_hint,
                           error))
            return false;
    }
    return true;
}

/* Whether the tree has a file of its own in that place, and not a link to the user's. */
static bool has_own(const PrivateTree *tree, const char *file)
{
    SCRATCH(arena);
    const char *own = file ? path_real(&arena, path_join(&arena, tree->top, file)) : NULL;
    return own && is_file(own) && path_below(own, tree->top);
}

/* Its path relative to the user's top, if it is in that tree; or NULL. */
static const char *in_work_tree(Arena *arena, const PrivateTree *tree, const char *path)
{
    const char *real = path_real(arena, path);
    return real ? path_below(real, tree->repository->top) : NULL;
}

/* The path of every private tree has the same length. */
static bool is_of_other_side(const PrivateTree *tree, const char *path)
{
    size_t length = strlen(tree->top), root = (size_t)(path_base(tree->workspace.path) - tree->workspace.path);
    return strlen(path) > length && path[length] == '/' && strncmp(path, tree->top, root) == 0 &&
           !path_below(path, tree->top) && !path_below(path, tree->repository->top) && has_own(tree, path + length + 1);
}

static bool fail_on_sharing(const char *what, const char *path, Error *error)
{
    return FAIL(error,
                "%s %s, so the two sides share what they build\n  let `build` keep all that it makes inside the tree",
                what, path);
}

static bool check_objects(const PrivateTree *tree, Record *record, int64_t since, Error *error)
{
    Arena *arena = tree->repository->arena;
    Strings shared = {0};
    EACH (object, record->objects) {
        const char *borrowed = in_work_tree(arena, tree, *object);
        if (has_own(tree, borrowed))
            return FAIL(error, "it runs %s, " NOT_ITS_OWN, *object);
        if (!path_below(*object, tree->top) && time_modified(*object) >= since)
            return fail_on_sharing("a build has just written", *object, error);
        if (borrowed)
            PUSH(arena, shared, *object);
    }
    if (shared.count && record->base_commit)
        PUSH(arena, record->unmeasured,
             format(arena,
                    "both sides run %s, so no change to that can show; if it is your own code, let `build` make it",
                    join_some(arena, shared, 5)));
    return true;
}

/* The work tree's side records its sources under the user's paths, and may read the user's files, which are the same as
 * its own. So only the base is refused for that. */
bool check_isolation(const PrivateTree *tree, Record *record, int64_t since, Error *error)
{
    SCRATCH(arena);
    if (!check_objects(tree, record, since, error))
        return false;
    EACH_ROW (const SourceText, source, record->sources) {
        const char *path = path_normal(&arena, source->path);
        if (is_of_other_side(tree, path))
            return fail_on_sharing("it has code that was compiled from the other side's", path_base(path), error);
        if (record->base_commit && *path == '/' && has_own(tree, in_work_tree(&arena, tree, path)))
            return FAIL(error, "it has the code of %s, " NOT_ITS_OWN, path);
    }
    EACH_ROW (const Input, input, record->inputs) {
        const char *borrowed = record->base_commit ? in_work_tree(&arena, tree, input->path) : NULL;
        if (has_own(tree, borrowed) && is_code(input->path))
            return FAIL(error, "it reads %s, " NOT_ITS_OWN, input->path);
    }
    return true;
}
