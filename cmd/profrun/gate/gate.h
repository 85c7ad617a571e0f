/* The gate checks a new run against the profile's limits and a baseline, and decides whether the run may be saved as a
 * baseline. Open the gate before the run, so that a missing baseline is reported before any time is spent measuring.
 * Afterwards judge the run, and then save it. */
#pragma once

#include "gate/judge.h"

typedef struct {
    const Profile *profile;
    const char *compared, *saved; /* baselines, as --baseline takes them; or NULL */
    bool allows_new;
} GateOptions;

typedef struct {
    const Profile *profile;
    bool allows_new;
    StoredRun *baseline;   /* or NULL */
    const char *save_path; /* or NULL */
} Gate;

typedef struct {
    Comparison comparison; /* only `other_caveats` is set if there are no limits and no baselines */
    int status;
    bool may_save; /* only a run that went well in every way replaces a baseline */
} Judgement;

bool gate_open(Arena *arena, GateOptions options, Gate *gate, Error *error);
/* For the base of --against, which is measured after the gate is opened. */
bool gate_set_baseline(Arena *arena, Gate *gate, const char *path, Error *error);
/* `status` is the exit status from the run's health. If it is 0, a limit that does not pass changes it. The run's
 * outlines are loaded if there is a limit, or a baseline to compare with or to save. */
bool gate_judge(Arena *arena, const Gate *gate, StoredRun *run, int status, Judgement *judgement, Error *error);

/* Sets the comparison's `advice` if a region is far below a stored baseline. */
void advise_accepting(Arena *arena, Comparison *comparison);
