/* What a function's machine code calls, for the engines that depend on a compiler's hooks. */
#pragma once

#include "symbols/object.h"

/* Whether the code at `address` calls an imported function. True where that cannot be told. */
bool code_calls_import(const Object *object, uint64_t address, uint64_t size, const char *import);
