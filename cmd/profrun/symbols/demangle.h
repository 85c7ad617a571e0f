/* From a linker's symbol to the name in the source: C++, Rust, D and Fortran. A symbol that is not mangled, or
 * cannot be decoded, stays as it is. */
#pragma once

#include "base/intern.h"
#include "base/text.h"

/* For display: with parameters and clone suffix, without symbol version or Rust's hash. */
const char *demangle(Arena *arena, const char *symbol);
/* Like demangle, but cached. Each apostrophe becomes ’, since callgrind files separate a function's callers with
 * apostrophes. */
Name demangled_name(Name symbol);
/* For matching: also without return type and clone suffix. A thunk has its target's name. */
const char *source_name(Arena *arena, const char *symbol);
/* Whether the symbol is mangled, but not even its function's name can be decoded. */
bool is_undecodable(const char *symbol);
/* Whether the symbol is code that the compiler generated for a function, such as f.cold, an OpenMP body or a resolver.
 * Unlike a clone, such code is never called in place of the function. */
bool is_auxiliary_code(const char *symbol);
bool is_cold_half(const char *symbol);
/* A displayed name without what changes from build to build: clone suffixes and hashes. */
const char *stable_name(Arena *arena, const char *name);
