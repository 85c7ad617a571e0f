#include "analysis/own_code.h"

#include <unistd.h>

#include "base/files.h"
#include "symbols/foreign.h"

OwnCode own_code_of(Arena *arena, const Profile *profile)
{
    OwnCode own = {0};
    EACH (path, profile->own_code)
        PUSH(arena, own.paths, path_normal(arena, path->text));
    /* Compilers record the current folder as $PWD spells it, without following links. */
    char *spelled = get_current_dir_name();
    const char *real = path_real(arena, ".");
    if (spelled)
        PUSH(arena, own.folders, copy(arena, spelled));
    if (real)
        strings_add_once(arena, &own.folders, real);
    free(spelled);
    return own;
}

static bool is_below(const char *path, const char *folder)
{
    const char *rest = after(path, folder);
    return rest && (!*rest || *rest == '/' || ends_with(folder, "/") || (!*folder && *path != '/'));
}

/* Whether `file` is under `named`, a path of `own-code`. If the program was built in another folder, a relative `named`
 * may match anywhere in the file's path. */
static bool is_named(Arena *arena, const OwnCode *own, const char *named, const char *file, bool is_library)
{
    if (*named == '/')
        return is_below(file, named);
    if (*file != '/')
        return !is_library && is_below(file, named);
    bool is_built_here = false;
    EACH (folder, own->folders) {
        if (is_below(file, path_normal(arena, path_join(arena, *folder, named))))
            return true;
        is_built_here |= is_below(file, *folder);
    }
    return !is_built_here && !is_library && strstr(format(arena, "%s/", file), format(arena, "/%s/", named));
}

/* Recognises an installed Python in any folder, by the version in its name or by its folder of extension modules. */
static bool is_of_python(const char *object)
{
    const char *name = path_base(object);
    return starts_with(name, "python3.") || starts_with(name, "libpython3") || strstr(object, "/lib-dynload/");
}

bool is_of_library(const char *file, const char *object)
{
    SCRATCH(arena);
    return is_system_path(object) || is_of_python(object) || is_library_source(path_normal(&arena, file));
}

bool is_own_code(const OwnCode *own, const char *file, const char *object)
{
    SCRATCH(arena);
    if (equal(file, "???") || is_preloaded_by_tools(object))
        return false;
    file = path_normal(&arena, file);
    bool is_library = is_of_library(file, object);
    EACH (named, own->paths)
        if (is_named(&arena, own, *named, file, is_library))
            return true;
    return own->paths.count == 0 && !is_library;
}
