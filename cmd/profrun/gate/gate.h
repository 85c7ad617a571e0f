/* What a new run is held to, and what it may become: the profile's limits, a baseline to compare with, and one to
 * save. Open the gate before the run, so that a missing baseline costs none. Afterwards judge the run, and then
 * save. */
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
    Comparison comparison; /* it has only `untold` if there is nothing to hold the run to */
    int status;
    bool may_save; /* only a run that went well in every way replaces a baseline */
} Judgement;

bool gate_open(Arena *arena, GateOptions options, Gate *gate, Error *error);
/* For the base of --against, which is measured after the gate is opened. */
bool gate_set_baseline(Arena *arena, Gate *gate, const char *path, Error *error);
/* `status` is the verdict's. If that is 0, a limit may change it. Where there is a baseline to save, the run gets its
 * outlines. */
bool gate_judge(Arena *arena, const Gate *gate, StoredRun *run, int status, Judgement *judgement, Error *error);

/* Gives the comparison its `advice`, if a region is far below a stored baseline. */
void advise_accepting(Arena *arena, Comparison *comparison);
