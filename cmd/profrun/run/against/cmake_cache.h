/* How a build folder of CMake's was configured, and the command that configures another in the same way. */
#pragma once

#include "run/against/git.h"

typedef struct {
    const char *name, *type, *value;
    bool is_undeclared; /* it was set with -D, and the project does not declare it */
} CacheEntry;

typedef struct {
    const char *folder;
    VECTOR(CacheEntry) entries;
} CmakeCache;

/* Reads the cache of a build folder, or of the build that the folder is a subdirectory of. False if there is none. */
bool cmake_cache_find(Arena *arena, const char *folder, CmakeCache *cache);
/* NULL if it has no such entry. */
const char *cmake_cache_value(const CmakeCache *cache, const char *name);
/* Gives the command that configures `folder` as the cache's own folder was configured. A cache does not say which
 * values the user has set, so a copy of the work tree is configured to find the defaults. */
bool cmake_configuring(const Repository *repository, const CmakeCache *cache, const char *folder, Strings *command,
                       Error *error);
