#include "analysis/renames.h"

/* Beyond that many pairs, the builds have too little in common for a rename to matter. */
enum { MAX_PAIRS = 250000, ENOUGH_LINES = 3 };

static bool has_like_lines(const OutlineFunction *old, const OutlineFunction *new, const Pairing *pairing)
{
    SCRATCH(arena);
    bool has_same_cost = old->self[0] == new->self[0];
    if (!old->lines.count || !new->lines.count)
        return has_same_cost;
    LinePairs lines = pair_lines(&arena, pairing, old, new);
    size_t before = 0, now = 0, same = 0;
    EACH (pair, lines.pairs) {
        before += pair->old != NULL;
        now += pair->new != NULL;
        same += pair->old && pair->new && pair->old->self[0] == pair->new->self[0];
    }
    size_t most = MAX(before, now);
    return !lines.is_partial && (has_same_cost ? same == most : same >= ENOUGH_LINES && 3 * same >= 2 * most);
}

static bool differs_only_in_parameters(const char *old, const char *new)
{
    const char *opening = strrchr(old, '(');
    size_t length = opening ? (size_t)(opening - old) + 1 : 0;
    return length && strncmp(old, new, length) == 0 && !strchr(new + length, '(');
}

static bool fits(const OutlineFunction *old, const OutlineFunction *new, const Pairing *pairing)
{
    return old->file == new->file && old->calls == new->calls &&
           (differs_only_in_parameters(old->name, new->name) || has_like_lines(old, new, pairing));
}

void find_renames(UnpairedFunctions vanished, UnpairedFunctions appeared, const Pairing *pairing)
{
    if (vanished.count * appeared.count > MAX_PAIRS)
        return;
    EACH (old, vanished)
        EACH (new, appeared)
            if (fits(old->function, new->function, pairing)) {
                old->partner = new;
                new->partner = old;
                old->fits++;
                new->fits++;
            }
    const UnpairedFunctions sides[] = {vanished, appeared};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        EACH (one, sides[i])
            if (one->partner && (one->fits > 1 || one->partner->fits > 1))
                one->partner = NULL;
}
