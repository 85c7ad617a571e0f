/* Joins runs: the ranks of a job are summed, and the cases of shards are gathered. Runs are read one at a
 * time, so memory does not grow with their number. */
#pragma once

#include "store/folder.h"

/* `sources` are run folders, folders of ranks, or callgrind files. Commits the result to the folder, even if ranks or
 * shards are missing: its record names those. */
bool merge_runs(Arena *arena, RunFolder *folder, Strings sources, Error *error);
