#include "engines/keys.h"

bool refuse_keys_of_callgrind(const Profile *profile, const char *engine, bool follows_exec, Error *error)
{
    const struct {
        bool is_set;
        const char *key;
    } keys[] = {
        {profile->events & ~(unsigned)EVENT_HEAP, "events"},
        {profile->detail, "detail"},
        {profile->separate, "separate"},
        {profile->children == YES && !follows_exec, "children"},
        {profile->collect_atstart == NO, "collect-atstart"},
        {profile->start == START_NO || profile->start == START_AT_FUNCTION, "instr-atstart"},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].is_set)
            return FAIL(error, "the %s engine cannot honour '%s'; only profgrind and callgrind can", engine,
                        keys[i].key);
    return true;
}

bool refuse_heap(const Profile *profile, const char *engine, Error *error)
{
    return !profile_counts_heap(profile) ||
           FAIL(error,
                "the %s engine cannot count the heap; only profgrind and dhat can, and neither with the events "
                "cache, branches or bus",
                engine);
}

bool refuse_inner(const Profile *profile, const char *engine, Error *error)
{
    return profile->inner != NO || profile->is_inner_implied ||
           FAIL(error, "the %s engine cannot honour 'inner: no'; only xray and uftrace can", engine);
}
