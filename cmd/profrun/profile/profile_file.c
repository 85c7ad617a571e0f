#include "profile/profile_file.h"

#include "base/files.h"
#include "base/spelling.h"
#include "base/table.h"
#include "profile/keys.h"

enum { MAX_EXTENDS_CHAIN_LENGTH = 16 };

static const char *const extensions[] = {".yaml", ".yml", ".json", ""};

/* The `profiles` folders from the current folder up to the repository's root. Outside a repository, only that of the
 * current folder is searched, so that another user's /tmp/profiles is never read. */
static Strings repository_folders(Arena *arena)
{
    Strings folders = {0};
    for (const char *here = path_real(arena, "."); here; here = path_folder(arena, here)) {
        PUSH(arena, folders, path_join(arena, here, "profiles"));
        if (path_taken(path_join(arena, here, ".git")) || path_taken(path_join(arena, here, ".hg")))
            return folders;
        if (equal(here, "/"))
            break;
    }
    folders.count = MIN(folders.count, 1);
    return folders;
}

static Strings search_folders(Arena *arena)
{
    Strings folders = repository_folders(arena);
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (!config || !*config)
        config = home ? path_join(arena, home, ".config") : NULL;
    if (config) {
        PUSH(arena, folders, path_join(arena, config, "profrun/profiles"));
        PUSH(arena, folders, path_join(arena, config, "profrun"));
    }
    const char *installed = own_file(arena, SOURCE_FROM_BUILD "/profiles", "share/profrun/profiles");
    if (installed)
        PUSH(arena, folders, installed);
    return folders;
}

static const char *stem(Arena *arena, const char *path)
{
    const char *base = path_base(path), *dot = strrchr(base, '.');
    return dot && dot != base ? copy_bytes(arena, base, (size_t)(dot - base)) : base;
}

Strings profile_names(Arena *arena)
{
    Strings names = {0}, folders = search_folders(arena);
    EACH (folder, folders) {
        Strings files = list_folder(arena, *folder);
        EACH (file, files)
            if (ends_with(*file, ".yaml") || ends_with(*file, ".yml") || ends_with(*file, ".json"))
                strings_add_once(arena, &names, stem(arena, *file));
    }
    return names;
}

/* `shadowed` is a real path to pass over, so that profiles/cache.yaml can extend the installed `cache`. */
static const char *find_in(Arena *arena, const char *folder, const char *name, size_t extension_count,
                           const char *shadowed)
{
    for (size_t i = 0; i < extension_count; i++) {
        const char *path =
            format(arena, "%s%s", equal(folder, ".") ? name : path_join(arena, folder, name), extensions[i]);
        const char *real = is_file(path) ? path_real(arena, path) : NULL;
        if (real && !equal(real, shadowed))
            return path;
    }
    return NULL;
}

static const char *find_profile(Arena *arena, LocatedText name, const char *shadowed, Error *error)
{
    const char *near = name.place.file ? path_folder(arena, name.place.file) : ".";
    const char *direct = equal(near, ".") ? name.text : path_join(arena, near, name.text);
    /* A bare name is not taken as a path first: `-p app ./app` must not read the program. */
    bool is_path = strpbrk(name.text, "/.") != NULL;
    if (is_path && path_taken(direct) && !is_folder(direct))
        return direct;

    const char *found = name.place.file ? find_in(arena, near, name.text, COUNT_OF(extensions), shadowed) : NULL;
    Strings folders = strchr(name.text, '/') ? (Strings){0} : search_folders(arena);
    EACH (folder, folders)
        if (!found)
            found = find_in(arena, *folder, name.text, COUNT_OF(extensions), shadowed);
    if (!found)
        found = find_in(arena, near, name.text, COUNT_OF(extensions), "");
    if (found)
        return found;

    Spelling spelling = {.wanted = name.text};
    Strings names = profile_names(arena);
    EACH (known, names)
        spelling_offer(&spelling, *known);
    error_set_at(error, name.place, "no profile '%s': it is not a file, and not one of: %s%s", name.text,
                 join_some(arena, names, 12), spelling_hint(arena, &spelling));
    return NULL;
}

static bool load_file(Arena *arena, LocatedText name, Strings *chain, Profile *profile, Error *error)
{
    const char *path = find_profile(arena, name, chain->count ? chain->items[chain->count - 1] : "", error);
    if (!path)
        return false;
    const char *real = path_real(arena, path);
    real = real ? real : path;
    if (strings_contain(*chain, real))
        return FAIL_AT(error, name.place, "'extends' goes round in a cycle: %s extends %s",
                       join(arena, *chain, " extends "), real);
    if (chain->count == MAX_EXTENDS_CHAIN_LENGTH)
        return FAIL_AT(error, name.place, "'extends' is nested deeper than the limit of %d", MAX_EXTENDS_CHAIN_LENGTH);
    PUSH(arena, *chain, real);

    Text text;
    const Node *root = document_read(arena, path, &text, error);
    LocatedText base = {0};
    if (!root || !keys_find_base(arena, root, &base, error) ||
        (base.text && !load_file(arena, base, chain, profile, error)))
        return false;
    profile->name = stem(arena, path);
    profile->digest = 31 * profile->digest + hash_bytes(text.data, text.length);
    if (root->kind == NODE_NULL)
        profile->empty_file = path;
    return keys_apply(arena, root, profile, error);
}

bool profile_load(Arena *arena, const char *name, Profile *profile, Error *error)
{
    *profile = profile_default();
    if (!load_file(arena, (LocatedText){.text = name}, &profile->files, profile, error))
        return false;
    if (profile->toggle_collect.count == 0)
        return true;
    Region toggled = {.name = {profile->name, profile->toggle_collect.items[0].place},
                      .functions = profile->toggle_collect};
    EACH (region, profile->regions)
        if (equal(region->name.text, profile->name))
            return FAIL_AT(error, region->name.place,
                           "'toggle-collect' already makes a region named '%s'; rename this one", profile->name);
    profile_set_region(arena, profile, toggled);
    return true;
}
