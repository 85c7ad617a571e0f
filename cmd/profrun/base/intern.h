/* One copy of each name for the whole process, so that names compare and hash as pointers.
 * For the main thread only. */
#pragma once

#include <stddef.h>

typedef const char *Name;

Name intern_bytes(const char *bytes, size_t length);
Name intern(const char *string);
/* NULL if these bytes were never interned. */
Name intern_find(const char *bytes, size_t length);
