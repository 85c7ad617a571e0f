/* Joins runs: the ranks of a job are summed, and the cases of shards are gathered. Runs are read one at a
 * time, so memory does not grow with their number. */
#pragma once

#include "store/folder.h"

/* `sources` are run folders, folders of ranks, or callgrind files. The result is committed to the folder even if ranks
 * or shards are missing; its record then lists them. */
bool merge_runs(Arena *arena, RunFolder *folder, Strings sources, Error *error);
