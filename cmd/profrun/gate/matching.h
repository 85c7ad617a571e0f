/* Says which region of one side is which of the other. Programs are kept apart only where a side has several, so a
 * baseline of one program matches any. */
#pragma once

#include "store/stored_run.h"

typedef struct {
    const Result *old, *new; /* one may be NULL */
    bool is_renamed;
    const char *label; /* its name, with its program where its side has that name twice */
} RegionPair;
typedef VECTOR(RegionPair) RegionPairs;

/* Those of `new` come first, in its order. `old` may be NULL. Its regions of programs that `new` did not run are left
 * out, and so is what the base of --against did not measure whole. With `finds_renames`, two regions that have no
 * namesakes are paired if they alone have their figures. */
RegionPairs match_regions(Arena *arena, const StoredRun *old, const StoredRun *new, bool finds_renames);
/* Those that are known, each once. */
Strings programs_of(Arena *arena, const StoredRun *run);
