/* What a history keeps of each commit that it has built: a run folder, named by the commit, and beside it COMMIT.json.
 * That file is written last, so a commit that was cut short has none, and is built again. */
#pragma once

#include "run/history/footprint.h"

typedef struct {
    enum { KEPT_RAN, KEPT_UNBUILT, KEPT_UNRUN } outcome;
    const char *reason; /* why it has no run; or NULL */
    const char *run;    /* the commit whose folder has the run; or NULL */
    const char *top;    /* of the tree in which that ran */
    Name sitting;       /* see sittings.h */
    const char *names;  /* see use_names_of_commit */
    bool was_cut_off;   /* by a time-out or a kill, which may not happen again */
    Footprint footprint;
    Table inputs; /* UsedFile, with absolute paths: what the result depends on outside the commit */
} Kept;

/* NULL if there is none, or it cannot be read. */
Kept *kept_read(Arena *arena, const char *folder, const char *commit);
bool kept_write(const Kept *kept, const char *folder, const char *commit, Error *error);
void kept_remove(const char *folder, const char *commit);
