/* What a caller asks of the pipeline, besides the profile. The pipeline knows no command line, and speaks only
 * through the last two functions here. */
#pragma once

#include "store/record.h"

struct Measurement; /* see engines/measurement.h */

/* Gets a measurement before it is stored, and may change it. */
typedef struct {
    void *self;
    void (*apply)(void *self, struct Measurement *measurement);
} Review;

typedef struct {
    Strings command;            /* none for the profile's own */
    const char *not_found_hint; /* added to the error if the program is not found; or NULL */
    const char *folder;         /* of the run; NULL for a new one in the profile's series */
    Strings cases;              /* none for all */
    Ordinal rank, shard;
    int64_t jobs, repeat; /* 0 means 1 */
    bool is_selection;    /* only some of the profile's regions or cases are asked for */
    bool is_quiet, is_verbose;
    bool is_brief;         /* a gate, which tells of its progress only now and then */
    bool shares_terminal;  /* with other runs, so it shows no clock */
    bool is_in_pool;       /* which shows the progress for it */
    int output, errors;    /* where the program's streams go, as in a Spawn */
    bool is_compared_here; /* with a run in the same environment, which then need not be pinned */
    const char *commit;    /* if this is the base of --against; or NULL */
    Review review;         /* a zeroed one is none */
    void (*say)(const char *message);
    /* For the error of a case, which runs in a process of its own. Returns its status. */
    int (*complain)(const Error *error);
} RunOptions;
