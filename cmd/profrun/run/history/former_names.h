/* What the profile's functions are called in each commit.
 *
 * A commit renames a function if it replaces the first line of its definition by one with another name. The profile may
 * use the name from before or after the rename. That name is replaced by the other only in commits where the sources do
 * not use it. */
#pragma once

#include "profile/profile.h"
#include "run/history/commits.h"

typedef struct {
    size_t commit; /* its place in the range; or past the end, for one between that and HEAD */
    Name from, to;
    bool was_unused;   /* no source used `to` before that commit */
    bool stays_unused; /* no source uses `from` at the end of the range */
} FunctionRename;
typedef VECTOR(FunctionRename) FunctionRenames; /* the oldest first */

bool find_function_renames(const Repository *repository, const char *range, Commits commits, const Profile *profile,
                           FunctionRenames *renames, Error *error);
/* Renames the functions in the profile's regions to their names in that commit. Returns a text that lists the
 * replacements, by which two sets of names can be compared. */
const char *use_names_of_commit(Arena *arena, FunctionRenames renames, size_t commit, Profile *profile);
