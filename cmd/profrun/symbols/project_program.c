#include "symbols/project_program.h"

#include "base/files.h"

static bool holds_any(Arena *arena, const char *folder, const char *names)
{
    Strings each = split(arena, names, ' ');
    EACH (name, each)
        if (path_taken(path_join(arena, folder, *name)))
            return true;
    return false;
}

/* The nearest enclosing folder that is either a conda or Python environment or a project's folder decides, since such
 * an environment may lie inside a project. */
bool is_project_program(const char *path)
{
    SCRATCH(arena);
    for (const char *folder = path_folder(&arena, path); !equal(folder, "/"); folder = path_folder(&arena, folder)) {
        if (holds_any(&arena, folder, "conda-meta pyvenv.cfg"))
            return false;
        if (holds_any(&arena, folder,
                      "CTestTestfile.cmake CMakeLists.txt meson-info meson.build Cargo.toml .rustc_info.json"))
            return true;
    }
    return false;
}
