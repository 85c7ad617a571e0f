#include "run/against/tree.h"

#include "base/files.h"

enum { ENOUGH_LETTERS = 6 };

/* `tail` gets the end of `top` that follows the new folder. NULL if no path under `root` is that short. */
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

bool base_tree_create(const Repository *repository, BaseTree *tree, Error *error)
{
    Arena *arena = repository->arena;
    *tree = (BaseTree){.repository = repository};
    const char *roots[] = {workspace_root(arena), "/tmp", path_folder(arena, repository->top)}, *tail = "";
    for (size_t i = 0; i < COUNT_OF(roots) && !tree->has_same_length; i++) {
        const char *pattern = pattern_under(arena, roots[i], repository->top, &tail);
        tree->has_same_length = pattern && workspace_create_as(arena, pattern, &tree->workspace, error);
    }
    if (!tree->has_same_length && !workspace_create(arena, NULL, &tree->workspace, error))
        return false;
    tree->top = format(arena, "%s%s", tree->workspace.path, tree->has_same_length ? tail : "");
    return make_folders(tree->top, error) && repository_check_out(repository, tree->top, error);
}

void base_tree_remove(BaseTree *tree)
{
    workspace_remove(&tree->workspace);
}

/* A path may follow an option such as -I, and stand in a list. */
static bool begins_path(const char *text, const char *at)
{
    const char *word = at;
    while (word > text && !strchr(" =:;,\"'", word[-1]))
        word--;
    return word == at || (*word == '-' && !memchr(word, '/', (size_t)(at - word)));
}

const char *base_tree_map(const BaseTree *tree, const char *text)
{
    const char *top = tree->repository->top, *rest = text;
    Text mapped = {.arena = tree->repository->arena};
    if (!text)
        return NULL;
    for (const char *found; (found = strstr(rest, top)); rest = found + strlen(top)) {
        text_add_bytes(&mapped, rest, (size_t)(found - rest));
        text_add(&mapped, begins_path(text, found) && strchr("/ =:;,\"'", found[strlen(top)]) ? tree->top : top);
    }
    text_add(&mapped, rest);
    return text_string(&mapped);
}

Strings base_tree_environment(const BaseTree *tree)
{
    Arena *arena = tree->repository->arena;
    Strings environment = environment_without_git(arena);
    EACH (variable, environment) {
        const char *name = copy_bytes(arena, *variable, strcspn(*variable, "="));
        if (!equal(name, "PATH") && !equal(name, "TMPDIR") && !ends_with(name, "HOME"))
            *variable = base_tree_map(tree, *variable);
    }
    return environment;
}

bool base_tree_lend(const BaseTree *tree, Strings inputs, Error *error)
{
    Arena *arena = tree->repository->arena;
    EACH (input, inputs) {
        const char *lent = base_tree_map(tree, *input);
        if (!path_taken(lent) && !(make_folders(path_folder(arena, lent), error) && copy_file(*input, lent, error)))
            return false;
    }
    return true;
}
