/* One side of a comparison: a run, a bare file or a stored baseline. */
#pragma once

#include "costs/outline.h"
#include "profile/profile.h"
#include "store/run.h"

enum { BASELINE_FORMAT = 1 };

typedef struct {
    const char *path, *profile;
    VECTOR(Outline) regions;
    json_t *fingerprint; /* may be NULL */
    json_t *aliases;     /* of the functions whose calls have limits; may be NULL */
    bool is_bare, has_cases;
    bool failed;      /* the program did, or a part of the run is missing */
    bool is_one_rank; /* of several */
} Snapshot;

/* Whether it ends in .json, in any letter case. */
bool is_json_path(const char *path);
/* B as --baseline takes it: a path if it ends in .json or holds a slash, or else a name. */
const char *baseline_path(Arena *arena, const Profile *profile, const char *name);
/* Close each even if it fails. */
bool snapshot_open(Arena *arena, const char *path, Snapshot *snapshot, Error *error);
bool snapshot_of_run(Arena *arena, const Run *run, Snapshot *snapshot, Error *error);
void snapshot_close(Snapshot *snapshot);
const Outline *snapshot_region(const Snapshot *snapshot, const char *name);

/* Fails if the file exists and is not a baseline. */
bool baseline_check_replaceable(const char *path, Error *error);
/* `keeps_others` is for a run of only some regions or cases: the file's other regions stay. */
bool baseline_save(const char *path, const Snapshot *snapshot, bool keeps_others, Error *error);
