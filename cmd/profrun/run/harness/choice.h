/* Which tests -r and --shard select. A name given to -r that is not a test's name is taken as a pattern. The base of
 * --against is given the names of the tests that the work tree ran, and takes none of them as a pattern. */
#pragma once

#include "run/harness/listing.h"
#include "store/record.h"

bool is_test_chosen(const Profile *profile, const char *name);
bool is_in_shard(Ordinal shard, size_t position);
/* With `may_lack`, a name need not match, since another program may have that test. */
bool choose_listed(Arena *arena, const Profile *profile, Ordinal shard, bool may_lack, ListedTests *tests,
                   Error *error);
/* Returns ", did you mean ...", or "", for a name that no test has. NULL if a test has that name. */
const char *hint_at_test(Arena *arena, ListedTests tests, const char *name);
