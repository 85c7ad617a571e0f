/* An allocator that the compiler has inlined has no entry to watch. That happens to Rust's #[global_allocator] where it
 * is defined in the program's own crate, and then shows only in the code that ran. */
#pragma once

#include "store/result.h"
#include "symbols/loaded.h"

void warn_of_inlined_allocator(Arena *arena, LoadedObjects *loaded, const Result *region, Caveats *caveats);
