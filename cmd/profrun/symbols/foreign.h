/* Distinguishes the user's own functions from library functions of the same name, by scope or by source file. Names are
 * demangled, and have no return type. */
#pragma once

#include "symbols/object.h"

/* The crate of a Rust program's `main`, if one of these symbols is in it too; or NULL. */
const char *find_own_crate(Arena *arena, const Object *object, Strings symbols);
/* Whether the function is in the standard library of C++, Rust or D. */
bool is_in_standard_namespace(Arena *arena, const char *name);
/* Whether it is in the standard library, or in a crate other than `own_crate`, which may be NULL. */
bool is_foreign(Arena *arena, const char *name, const char *own_crate);

/* Whether a source file is the system's, a toolchain's, or in a package manager's cache. `path` must be normalised. */
bool is_library_source(const char *path);
