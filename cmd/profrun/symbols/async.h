/* Rust compiles an `async fn` to a function that only makes a future, and a closure that holds its body. An async
 * block is such a closure too. Their symbols look like those of any other closure. */
#pragma once

#include "symbols/object.h"
#include "symbols/pattern.h"

/* How well the pattern matches the function that contains a closure. MATCH_NONE if the symbol is not a closure. */
Match match_owner_of_closure(const Pattern *pattern, const char *symbol);
/* Whether a closure's name in DWARF, which may be NULL, is that of an async function's body or an async block. */
bool is_async_name(const char *name);
bool is_async_body(const Object *object, const Symbol *closure);
