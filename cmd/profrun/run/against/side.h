/* One side of --against, in its own tree. While a side is built or measured, profrun's current folder and environment
 * are those of that tree. */
#pragma once

#include "run/against/open_watch.h"
#include "run/against/tree.h"
#include "run/pipeline.h"
#include "store/stored_run.h"

/* Set the fields up to `is_base`, or up to `watched` for a history, and zero the rest. Call side_remove even after a
 * failure. */
typedef struct {
    const Repository *repository;
    const Profile *profile; /* this and `options` are the user's, with the user's paths */
    const RunOptions *options;
    bool is_base;
    bool is_of_history;
    Strings watched;     /* files, relative to the top */
    Sighting *sightings; /* whether the build opened each of `watched`; NULL if no build began */
    PrivateTree tree;
    int64_t began; /* when its run began, in nanoseconds since 1970 */
    FinishedRun finished;
    StoredRun run; /* valid if `finished` has a folder */
} Side;

/* Builds the side in a new tree. `borrowed` gets a source that the build seems to have read from the user's tree; or
 * NULL. */
bool side_build_once(Side *side, const char **borrowed, Error *error);
/* The same, but after such a read it builds again, and fails if the read happens again. */
bool side_build(Side *side, Error *error);
/* True if the run is stored, however the program ended. */
bool side_measure(Side *side, Error *error);
void side_remove(Side *side);
/* "the work tree", or "the base 1a2b3c4" */
const char *side_title(const Side *side);
