#include "run/harness/choice.h"

#include "base/spelling.h"

bool is_test_chosen(const Profile *profile, const char *name)
{
    EACH (chosen, profile->chosen)
        if (equal(*chosen, name) || (!profile->is_lenient && glob_match(*chosen, name)))
            return true;
    return profile->chosen.count == 0;
}

bool is_in_shard(Ordinal shard, size_t position)
{
    return !shard.is_set || (int64_t)position % shard.size == shard.index - 1;
}

const char *hint_at_test(Arena *arena, ListedTests tests, const char *name)
{
    Spelling spelling = {.wanted = name};
    EACH (test, tests)
        if (equal(test->name, name))
            return NULL;
    EACH (test, tests)
        spelling_offer(&spelling, test->name);
    return spelling_hint(arena, &spelling);
}

bool choose_listed(Arena *arena, const Profile *profile, Ordinal shard, bool may_lack, ListedTests *tests, Error *error)
{
    Table known = TABLE(Name, Name), chosen = TABLE(Name, Name);
    EACH (test, *tests)
        table_add(arena, &known, &test->name);
    EACH (name, profile->chosen) {
        bool is_found = table_get(&known, &(Name){intern(*name)}) != NULL,
             is_pattern = !is_found && !profile->is_lenient;
        table_add(arena, &chosen, &(Name){intern(*name)});
        for (const ListedTest *test = tests->items; is_pattern && test < tests->items + tests->count; test++)
            if (glob_match(*name, test->name)) {
                table_add(arena, &chosen, &test->name);
                is_found = true;
            }
        if (is_pattern && !is_found && !may_lack)
            return FAIL(error, "the suite has no test named '%s'%s\n  `profrun check` lists them all", *name,
                        hint_at_test(arena, *tests, *name));
    }
    size_t position = 0;
    KEEP_THOSE(*tests, test,
               (!profile->chosen.count || table_get(&chosen, &test->name)) && is_in_shard(shard, position++));
    return true;
}
