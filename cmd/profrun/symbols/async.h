/* Rust compiles an `async fn` to a function that only makes a future, and a closure that holds its body. An async
 * block is such a closure too. Their symbols look like those of any other closure. */
#pragma once

#include "symbols/object.h"
#include "symbols/pattern.h"

/* How well the pattern matches the function that a closure is written in. MATCH_NONE if the symbol is no closure. */
Match match_owner_of_closure(const Pattern *pattern, const char *symbol);
/* By a closure's name in DWARF, which may be NULL. */
bool is_async_name(const char *name);
bool is_async_body(const Object *object, const Symbol *closure);
