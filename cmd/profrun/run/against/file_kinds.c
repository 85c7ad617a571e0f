#include "run/against/file_kinds.h"

#include <elf.h>

#include "base/files.h"

/* Each of the `extensions` has a space on both sides. */
static bool has_extension(const char *path, const char *extensions)
{
    SCRATCH(arena);
    const char *dot = strrchr(path_base(path), '.');
    return dot && dot[1] && strstr(extensions, format(&arena, " %s ", lower_case(&arena, dot + 1)));
}

bool is_compiled_source(const char *path)
{
    return has_extension(path, " c cc cpp cxx c++ rs d f for f77 f90 f95 f03 f08 s go zig ");
}

bool is_compiled(const char *path)
{
    SCRATCH(arena);
    const char *beginning = file_beginning(&arena, path);
    return starts_with(beginning, ELFMAG) || starts_with(beginning, "!<arch>\n") ||
           starts_with(beginning, "!<thin>\n") || starts_with(beginning, "BC\xc0\xde");
}

bool has_name_of_code(const char *path)
{
    return is_compiled_source(path) ||
           has_extension(path,
                         " h hh hpp hxx inl ipp tcc inc di py pyc pyi lua rb pl pm js mjs cjs ts php sh bash tcl r jl "
                         "scm lisp el awk sql class jar wasm ");
}

bool is_code(const char *path)
{
    SCRATCH(arena);
    return has_name_of_code(path) || starts_with(file_beginning(&arena, path), "#!") || is_compiled(path);
}

bool is_folder_of_tool(const char *path)
{
    static const char *const signs[] = {"CMakeCache.txt", "build.ninja", "config.status",
                                        "CACHEDIR.TAG",   "pyvenv.cfg",  "run.json"};
    SCRATCH(arena);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (is_file(path_join(&arena, path, signs[i])))
            return true;
    return equal(path_base(path), "CMakeFiles");
}
