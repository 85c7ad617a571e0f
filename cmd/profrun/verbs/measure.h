/* The steps of `profrun run`. */
#pragma once

#include "launch/workspace.h"
#include "store/baseline.h"
#include "store/folder.h"
#include "verbs/setup.h"

typedef struct {
    const char *path; /* of the run folder; NULL for a new one in the profile's series */
    json_t *extra;    /* more members for run.json; or NULL */
    int64_t repeat;
    bool is_alone; /* no other run shares the terminal */
} Order;

/* From measure.c: runs a planned job, and stores it. `stored` gets the folder if the run was finished.
 * Returns the status so far; errors are printed. */
int measure(const Arguments *arguments, Setup *setup, Order order, const char **stored);
/* The program's own status, unless one of profrun's goes before it. */
int measurement_status(const Measurement *measurement);
/* Runs it in a workspace that is gone afterwards, and stores nothing. */
bool measure_unstored(Setup *setup, Measurement *measurement, Error *error);

/* From repeat.c: runs the job again, and adds the spread to each region of the record. */
bool repeat_runs(Setup *setup, const Measurement *first, int64_t runs, long input_offset, json_t *record, Error *error);

/* From cases.c: the same as measure, for the chosen cases of a profile. */
int measure_cases(Arena *arena, const Arguments *arguments, const Profile *profile, Order order, const char **stored);
typedef VECTOR(const Case *) Cases;
bool choose_cases(Arena *arena, const Arguments *arguments, const Profile *profile, Cases *cases, json_t *extra,
                  Error *error);

/* From conclude.c: what happens to a stored run. */
typedef struct {
    const Profile *profile;
    Snapshot baseline;
    bool has_baseline, is_partial;
    const char *save_path;
} Gate;

/* Reads the baseline first, so that a missing one costs no run. Close it even if this fails. */
bool gate_open(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error);
void gate_close(Gate *gate);
/* Prints the summary, holds the run to its limits, and saves the baseline. Returns the final status. */
int conclude(Arena *arena, const Arguments *arguments, const Gate *gate, const char *folder, FILE *out, int status);
