/* Finds code for AVX-512. valgrind tells a program that the processor has no AVX-512, so a program that checks for it
 * runs other code under valgrind than it does natively. */
#pragma once

#include "base/intern.h"
#include "symbols/object.h"

typedef bool OwnTest(const void *self, const char *file, const char *object);

/* A function of the user's that has AVX-512 instructions, or "avx512" in its name; or NULL. Without debug information,
 * a function counts as the user's unless its name begins with an underscore. */
Name find_avx_512_function(const char *path, OwnTest *is_own, const void *self);
