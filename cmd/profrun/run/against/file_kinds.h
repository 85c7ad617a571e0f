/* Tells code from data. Each side of --against must have its own code, and both the same data. */
#pragma once

#include <stdbool.h>

/* By its name: a source that is compiled into the program, other than a header. */
bool is_compiled_source(const char *path);
/* By its name: that, a header or a script. */
bool has_name_of_code(const char *path);
/* By its name or its content: that, or what a compiler has made. */
bool is_code(const char *path);
/* A program, a library or an object file. */
bool is_compiled(const char *path);
/* Whether a build, a package manager or profrun has made the folder for itself. */
bool is_folder_of_tool(const char *path);
