/* valgrind tells a program that the processor has no AVX-512, so one that asks is measured on another path. */
#pragma once

#include "base/intern.h"
#include "symbols/object.h"

typedef bool OwnTest(const void *self, const char *file, const char *object);

/* A function of the user's that has such instructions, or was made for them; or NULL. Without debug information, any
 * whose name is not reserved is the user's. */
Name find_avx_512_function(const char *path, OwnTest *is_own, const void *self);
