/* What the profile's functions are called in each commit.
 *
 * A commit renames a function if it replaces the first line of its definition by one with another name. The profile may
 * have the name from before or after that. It stands for the other only where no code has its own. */
#pragma once

#include "profile/profile.h"
#include "run/history/commits.h"

typedef struct {
    size_t commit; /* its place in the range; or past the end, for one between that and HEAD */
    Name from, to;
    bool was_unused;   /* `to` was, before that commit */
    bool stays_unused; /* `from` is, at the end of the range */
} FunctionRename;
typedef VECTOR(FunctionRename) FunctionRenames; /* the oldest first */

bool find_function_renames(const Repository *repository, const char *range, Commits commits, const Profile *profile,
                           FunctionRenames *renames, Error *error);
/* Gives the regions the names of that commit. Returns a text that differs wherever those do. */
const char *use_names_of_commit(Arena *arena, FunctionRenames renames, size_t commit, Profile *profile);
