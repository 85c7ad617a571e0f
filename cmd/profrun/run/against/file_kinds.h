/* Tells code from data. Each side of --against must have its own code, and both the same data. */
#pragma once

#include <stdbool.h>

/* Whether the name is that of a compiled language's source file, other than a header. */
bool is_compiled_source(const char *path);
/* Whether the name is that of a source file, a header or a script. */
bool has_name_of_code(const char *path);
/* Whether the file has such a name, begins with `#!`, or is compiled. */
bool is_code(const char *path);
/* A program, a library or an object file. */
bool is_compiled(const char *path);
/* Whether a build, a package manager or profrun has made the folder for itself. */
bool is_folder_of_tool(const char *path);
