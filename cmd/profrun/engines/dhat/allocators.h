/* The allocators that DHAT replaces, and signs of those that it does not see. */
#pragma once

#include "engines/dhat/places.h"

/* Whether DHAT runs its own code in the place of this function, in whichever file. */
bool is_replaced_allocator(const char *symbol);
bool is_in_rust_allocator(const CodePlace *place);
/* `saw_rust_allocator` says that one of the image's stacks passed through Rust's allocator. */
void warn_of_unseen_allocators(Arena *arena, Places *places, const Image *image, bool saw_rust_allocator,
                               Caveats *caveats);
