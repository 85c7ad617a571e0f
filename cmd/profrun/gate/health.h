/* The one place that decides whether a run went well, from its record alone. So `run`, `diff` and `merge` agree,
 * whether the run has just ended or was stored long ago. Limits come on top of this; see gate.h. */
#pragma once

#include "store/record.h"

typedef struct {
    /* The counts may lack a part of the work, so they pass no limit and make no baseline: the program failed or was
     * stopped, in any case or rank, the run was interrupted, or a rank or a shard is missing. */
    bool is_partial;
    /* What `profrun run` exits with, or minus the signal that it dies of. */
    int run_status;
    /* What `profrun merge` exits with. It leaves the program's own status to whatever launched the ranks. */
    int merge_status;
} Health;

Health health_of(const Record *record);
/* Whether its test or its case failed. */
bool result_is_of_failure(const Record *record, const Result *result);
/* Of a partial run: whether only some tests or cases have failed, so that the figures of the others are whole. */
bool failure_spares_some(const Record *record);
/* The worst that went wrong, as in "the test 'parse' failed"; or NULL. */
const char *describe_failure(Arena *arena, const Record *record);
