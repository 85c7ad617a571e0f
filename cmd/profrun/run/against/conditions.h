/* All that the base's counts depend on, besides its commit. A kept result is used again only while all of it is
 * unchanged:
 *
 *   - What is known before the build, such as the profile and the command, is hashed into the name of its folder.
 *   - The files outside the tree that it read are in its record, each with a digest.
 *   - What only the work tree's run shows, such as the compiler, the code from outside and the data in the tree, is
 *     hashed into the record's `conditions`. */
#pragma once

#include "run/against/inputs.h"
#include "symbols/outside_code.h"

uint64_t conditions_key(const Repository *repository, const Profile *profile, const RunOptions *options);
/* Gives each input its digest. False if a file has been modified since the base read it. */
bool seal_inputs(Table *inputs);
bool are_inputs_unchanged(const Table *inputs);
OutsideCode outside_code_of(const Side *side);
/* `chosen` are the regions that the base is to measure. */
const char *conditions_of_run(const Side *head, OwnData data, Strings chosen);
