/* A run's health is whether the run itself went well, before any limit is applied. It is decided only here, and only
 * from the record, so `run`, `diff` and `merge` agree, whether the run has just ended or was stored long ago. For
 * limits, see gate.h. */
#pragma once

#include "store/record.h"

typedef struct {
    /* The counts may be incomplete, so they cannot pass a limit or become a baseline. This is set if the program failed
     * or was stopped in any case or rank, if the run was interrupted, or if a rank or a shard is missing. */
    bool is_partial;
    /* The exit status of `profrun run`. A negative value is the signal that profrun must kill itself with. */
    int run_status;
    /* The exit status of `profrun merge`. It ignores the ranks' own exit statuses, which their launcher has
     * reported. */
    int merge_status;
} Health;

Health health_of(const Record *record);
/* Whether the result's test or case failed. */
bool result_is_of_failure(const Record *record, const Result *result);
/* For a partial run: whether only some tests or cases failed, so that the figures of the others are complete. */
bool failure_spares_some(const Record *record);
/* Describes the run's main failure, as in "the test 'parse' failed". NULL if there was none. */
const char *describe_failure(Arena *arena, const Record *record);
