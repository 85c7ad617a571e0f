/* From a linker's symbol to the name in the source: C++, Rust, D and Fortran. A symbol that is not mangled, or
 * cannot be decoded, stays as it is. */
#pragma once

#include "base/intern.h"
#include "base/text.h"

/* For display: with parameters and clone suffix, without symbol version or Rust's hash. */
const char *demangle(Arena *arena, const char *symbol);
/* The same, remembered, and free of the apostrophe that parts the names of a call stack. */
Name demangled_name(Name symbol);
/* For matching: also without return type and clone suffix. A thunk has its target's name. */
const char *source_name(Arena *arena, const char *symbol);
/* Whether it is mangled in a way that hides even its name. */
bool is_undecodable(const char *symbol);
/* Whether the symbol is a piece of a function that nothing calls in its place, such as f.cold. */
bool is_fragment(const char *symbol);
bool is_cold_half(const char *symbol);
/* A displayed name without what changes from build to build: clone suffixes and hashes. */
const char *stable_name(Arena *arena, const char *name);
