/* Joins runs: the ranks of a job are summed, and the cases of shards are gathered. Runs are read one at a
 * time, so memory does not grow with their number. */
#pragma once

#include "store/folder.h"

/* `sources` are run folders, or folders of ranks. Returns the joined run.json, which is committed. If
 * ranks or shards are missing, it names them under "missing". */
json_t *merge_runs(Arena *arena, RunFolder *folder, Strings sources, Error *error);
