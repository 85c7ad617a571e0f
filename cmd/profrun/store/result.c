#include "store/result.h"

#include "base/files.h"
#include "base/privacy.h"
#include "base/unicode.h"

Name program_identity(const char *path)
{
    enum { HASH_LENGTH = 16 };
    SCRATCH(arena);
    const char *name = as_utf8(&arena, path_base(path)), *dash = strrchr(name, '-');
    bool has_hash =
        dash && dash > name && strlen(dash + 1) == HASH_LENGTH && strspn(dash + 1, "0123456789abcdef") == HASH_LENGTH;
    return intern_bytes(name, has_hash ? (size_t)(dash - name) : strlen(name));
}

const char *result_own_name(const Result *result)
{
    const char *rest = result->case_name ? after(result->name, result->case_name) : NULL;
    return rest && *rest == '/' ? rest + 1 : result->name;
}

Name result_key(const Result *result)
{
    SCRATCH(arena);
    return intern(without_home(&arena, result->name));
}

Strings results_labels(Arena *arena, Results results)
{
    typedef struct {
        Name name;
        size_t count;
    } Namesakes;
    SCRATCH(scratch);
    Table names = TABLE(Name, Namesakes);
    EACH (result, results)
        ((Namesakes *)table_put(&scratch, &names, &(Name){intern(result->name)}))->count++;
    Strings labels = {0};
    EACH (result, results) {
        bool is_shared = ((Namesakes *)table_put(&scratch, &names, &(Name){intern(result->name)}))->count > 1;
        PUSH(arena, labels,
             is_shared && result->program ? format(arena, "%s (%s)", result->name, result->program) : result->name);
    }
    return labels;
}

Caveat result_caveat(Arena *arena, const Result *result, const Caveat *caveat)
{
    return (Caveat){caveat->kind, caveat->cause, result->name,
                    result->case_name ? format(arena, "case '%s': %s", result->case_name, caveat->text) : caveat->text};
}

void result_total_up(Result *result)
{
    result->events = result->tally.costs.events;
    memcpy(result->totals, result->tally.costs.totals, sizeof result->totals);
}

OwnOptions result_own_options(const Result *result, const OwnCode *own, NameFilter hidden)
{
    TrustedCounts trusted = !result_counts_inner_calls(result) ? COUNTS_NONE
                            : result->tally.estimated          ? COUNTS_DIRECT
                                                               : COUNTS_ALL;
    return (OwnOptions){own, hidden, .trusted = trusted};
}

bool result_is_chosen(Arena *arena, const Result *result, Strings names, Strings *matched)
{
    size_t before = matched->count;
    EACH (name, names)
        if (equal(*name, result->name) || equal(*name, result_own_name(result)) ||
            equal_or_null(*name, result->group) || equal_or_null(*name, result->case_name))
            PUSH(arena, *matched, *name);
    return names.count == 0 || matched->count > before;
}
