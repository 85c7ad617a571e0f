/* An allocator that the compiler has inlined has no entry to watch. That happens to a Rust #[global_allocator] that is
 * defined in the program's own crate. It can be detected only after the run, from the code that ran. */
#pragma once

#include "store/result.h"
#include "symbols/loaded.h"

void warn_of_inlined_allocator(Arena *arena, LoadedObjects *loaded, const Result *region, Caveats *caveats);
