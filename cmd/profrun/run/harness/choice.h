/* Which tests -r and --shard leave. A name of -r that is no test's is a pattern. The base of --against is given the
 * names that the work tree has had, and takes none as a pattern. */
#pragma once

#include "run/harness/listing.h"
#include "store/record.h"

bool is_test_chosen(const Profile *profile, const char *name);
bool is_in_shard(Ordinal shard, size_t position);
/* With `may_lack`, a name need not match, since another program may have that test. */
bool choose_listed(Arena *arena, const Profile *profile, Ordinal shard, bool may_lack, ListedTests *tests,
                   Error *error);
/* For a name that no test has: ", did you mean ...", or "". NULL if one has it. */
const char *hint_at_test(Arena *arena, ListedTests tests, const char *name);
