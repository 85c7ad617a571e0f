/* All that the base's counts depend on, besides its commit. A kept result is used again only under the same key. */
#pragma once

#include "run/against/git.h"
#include "run/run_options.h"

typedef struct {
    Strings inputs; /* the files in the user's tree that the command names, by their absolute paths */
    Text described;
} Conditions;

/* Call it after the work tree's build, and before its run, which may write files that the command names. Fails if the
 * base could not have a program of its own. */
bool conditions_open(const Repository *repository, const Profile *profile, const RunOptions *options,
                     Conditions *conditions, Error *error);
/* `chosen` are the regions that the base is to measure. */
uint64_t conditions_key(Conditions *conditions, const Record *head, Strings chosen);
