/* Distinguishes a project's own programs from the tools that its tests start, such as a shell or Python. */
#pragma once

#include <stdbool.h>

/* `path` is a real path. */
bool is_project_program(const char *path);
