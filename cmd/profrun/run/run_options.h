/* What a caller asks of the pipeline, besides the profile. The pipeline never sees the command line, and prints
 * messages only through `say` and `complain`. */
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
    bool is_brief;         /* the run is a gate, and reports its progress only now and then */
    bool shares_terminal;  /* other runs use the terminal too, so this one shows no clock */
    bool is_in_pool;       /* a pool shows the progress for this run */
    int output, errors;    /* where the program's streams go, as in a Spawn */
    bool is_compared_here; /* it is compared with a run in the same environment, so that needs no pinning */
    const char *commit;    /* if this is the base of --against; or NULL */
    Review review;         /* optional */
    void (*say)(const char *message);
    /* Prints the error of a case or a test, which runs in a process of its own. Returns the exit status for it. */
    int (*complain)(const Error *error);
} RunOptions;
