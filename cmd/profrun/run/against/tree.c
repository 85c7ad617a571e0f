#include "run/against/tree.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "launch/environment.h"
#include "store/ownership.h"

enum { ENOUGH_LETTERS = 6 };
#define SEPARATORS " =:;,\"'"

/* Returns a pattern for a new folder under `root`, which with `tail` appended is as long as `top`. `tail` gets the last
 * components of `top`. NULL if `root` is too long, or lies inside `top`. */
static const char *pattern_under(Arena *arena, const char *root, const char *top, const char **tail)
{
    const char *start = path_join(arena, root, "");
    if (strlen(top) <= strlen(start) || path_below(root, top))
        return NULL;
    size_t room = strlen(top) - strlen(start);
    const char *slash = room > ENOUGH_LETTERS ? strchr(top + strlen(start) + ENOUGH_LETTERS, '/') : NULL;
    *tail = slash ? slash : "";
    char *name = NEW(arena, char, room + 1);
    memset(name, 'X', room - strlen(*tail));
    return format(arena, "%s%s", start, name);
}

bool tree_create(const Repository *repository, PrivateTree *tree, Error *error)
{
    Arena *arena = repository->arena;
    *tree = (PrivateTree){.repository = repository};
    const char *roots[] = {workspace_root(arena), "/tmp"}, *tail = "";
    bool has_same_length = false;
    for (size_t i = 0; i < COUNT_OF(roots) && !has_same_length; i++) {
        const char *pattern = pattern_under(arena, roots[i], repository->top, &tail);
        has_same_length = pattern && workspace_create_as(arena, pattern, &tree->workspace, error);
    }
    const char *root = path_below(roots[0], repository->top) ? roots[1] : roots[0];
    if (!has_same_length &&
        !workspace_create_as(arena, path_join(arena, root, "profrun-XXXXXX"), &tree->workspace, error))
        return false;
    tree->top = has_same_length ? format(arena, "%s%s", tree->workspace.path, tail)
                                : path_join(arena, tree->workspace.path, path_base(repository->top));
    return make_folders(tree->top, error);
}

void tree_remove(PrivateTree *tree)
{
    workspace_remove(&tree->workspace);
}

Strings tree_paths(const PrivateTree *tree, Strings files)
{
    Strings paths = {0};
    EACH (file, files)
        PUSH(tree->repository->arena, paths, path_join(tree->repository->arena, tree->top, *file));
    return paths;
}

/* Whether an absolute path begins at `at`. It may follow an option such as -I, or be an item of a list. */
static bool begins_path(const char *text, const char *at)
{
    const char *word = at;
    while (word > text && !strchr(SEPARATORS, word[-1]))
        word--;
    return *at == '/' && (word == at || (*word == '-' && !memchr(word, '/', (size_t)(at - word))));
}

/* If the path at `*at` leads into the user's tree, returns the same place in this tree, and moves `*at` past it. */
static const char *map_path(const PrivateTree *tree, const char **at)
{
    SCRATCH(arena);
    for (const char *end = *at; *end && end - *at < PATH_MAX;) {
        end += 1 + strcspn(end + 1, "/" SEPARATORS);
        const char *real = path_real(&arena, copy_bytes(&arena, *at, (size_t)(end - *at))),
                   *inside = real ? path_below(real, tree->repository->top) : NULL;
        if (inside && !starts_with(end, "/..")) {
            *at = end;
            return *inside ? path_join(tree->repository->arena, tree->top, inside) : tree->top;
        }
        if (!real && *end == '/')
            break;
    }
    return NULL;
}

const char *tree_map(const PrivateTree *tree, const char *text)
{
    Text mapped = {.arena = tree->repository->arena};
    for (const char *at = text; at && *at;) {
        const char *path = *at == '/' && begins_path(text, at) ? map_path(tree, &at) : NULL;
        if (path)
            text_add(&mapped, path);
        else
            text_add_char(&mapped, *at++);
    }
    return text ? text_string(&mapped) : NULL;
}

static bool mend_link(const PrivateTree *tree, const char *link, Error *error)
{
    SCRATCH(arena);
    char target[PATH_MAX] = "";
    if (readlink(link, target, sizeof target - 1) <= 0)
        return true;
    const char *meant = path_normal(
        &arena, path_join(&arena, path_folder(&arena, path_in_original(&arena, tree_as_copy(tree), link)), target));
    if (*target != '/' &&
        path_below(path_normal(&arena, path_join(&arena, path_folder(&arena, link), target)), tree->top))
        return true;
    return (unlink(link) == 0 && symlink(tree_map(tree, meant), link) == 0) ||
           FAIL(error, "cannot make the link %s: %s", link, strerror(errno));
}

static bool mend_links_in(const PrivateTree *tree, const char *folder, Error *error)
{
    SCRATCH(arena);
    Strings names = list_folder(&arena, folder);
    EACH (name, names) {
        const char *path = path_join(&arena, folder, *name);
        if (!equal(*name, ".git") && !(is_real_folder(path) ? mend_links_in : mend_link)(tree, path, error))
            return false;
    }
    return true;
}

bool tree_mend_links(const PrivateTree *tree, Error *error)
{
    return mend_links_in(tree, tree->top, error);
}

/* The side's own programs come first. A tool that only the user's tree has is still found. */
static const char *map_search_path(const PrivateTree *tree, const char *path)
{
    Arena *arena = tree->repository->arena;
    Strings folders = split(arena, path, ':'), mapped = {0};
    EACH (folder, folders) {
        const char *own = tree_map(tree, *folder);
        if (!equal(own, *folder) && !is_of_virtual_environment(*folder))
            PUSH(arena, mapped, own);
        PUSH(arena, mapped, *folder);
    }
    return format(arena, "PATH=%s", join(arena, mapped, ":"));
}

/* Whether the variable names a tool's home, which is not mapped. CARGO_HOME may be a cache inside the tree, while
 * APP_HOME may be the tree itself. A folder with tracked files is the project's, not a tool's. */
static bool is_home_of_tool(const PrivateTree *tree, const char *name, const char *value)
{
    Arena *arena = tree->repository->arena;
    const char *real = ends_with(name, "HOME") ? path_real(arena, value) : NULL,
               *inside = real ? path_below(real, tree->repository->top) : NULL;
    Strings tracked = {0};
    Error ignored;
    if (!inside || !*inside || !repository_list(tree->repository, FILES_TRACKED, &tracked, &ignored))
        return equal(name, "HOME");
    EACH (file, tracked)
        if (path_below(*file, inside))
            return equal(name, "HOME");
    return true;
}

Strings tree_environment(const PrivateTree *tree)
{
    Arena *arena = tree->repository->arena;
    Strings environment = environment_without_git(arena);
    EACH (variable, environment) {
        const char *name = copy_bytes(arena, *variable, strcspn(*variable, "=")), *value = *variable + strlen(name);
        if (equal(name, "PATH") && *value)
            *variable = map_search_path(tree, value + 1);
        else if (*value && !equal(name, "TMPDIR") && !is_home_of_tool(tree, name, value + 1))
            *variable = tree_map(tree, *variable);
    }
    return environment;
}
