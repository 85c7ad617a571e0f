/* One side of --against, in its own tree. While it is built or measured, this process has that tree's folder and
 * environment. */
#pragma once

#include "run/against/open_watch.h"
#include "run/against/tree.h"
#include "run/pipeline.h"
#include "store/stored_run.h"

/* Set the first four, or six, and zero the rest. Remove it even after a failure. */
typedef struct {
    const Repository *repository;
    const Profile *profile; /* these two are the user's, with the user's paths */
    const RunOptions *options;
    bool is_base;
    bool is_of_history;
    Strings watched;     /* files, relative to the top */
    Sighting *sightings; /* of those, during the build; NULL if none began */
    PrivateTree tree;
    int64_t began; /* its run, in nanoseconds since 1970 */
    FinishedRun finished;
    StoredRun run; /* if that has a folder */
} Side;

/* In a new tree. `borrowed` gets a source that the build seems to have read from the user's tree; or NULL. */
bool side_build_once(Side *side, const char **borrowed, Error *error);
/* The same, but it fails if a second build seems to do so too. */
bool side_build(Side *side, Error *error);
/* True if the run is stored, however the program ended. */
bool side_measure(Side *side, Error *error);
void side_remove(Side *side);
/* "the work tree", or "the base 1a2b3c4" */
const char *side_title(const Side *side);
