#include "analysis/renames.h"

#include "analysis/line_pairs.h"

/* Beyond that many pairs, the builds have too little in common for a rename to matter. */
enum { MAX_PAIRS = 250000, ENOUGH_LINES = 3 };

static CostedLines costed_lines(Arena *arena, const OutlineFunction *function, const Table *files)
{
    CostedLines lines = {0};
    EACH (line, function->lines)
        if (!files || table_get(files, &line->file))
            PUSH(arena, lines, (CostedLine){line->file, line->line, line->self[0], NULL});
    return lines;
}

static bool has_like_lines(const OutlineFunction *old, const OutlineFunction *new, const Table *files)
{
    SCRATCH(arena);
    CostedLines before = costed_lines(&arena, old, files), now = costed_lines(&arena, new, files);
    bool has_same_cost = old->self[0] == new->self[0];
    if (!before.count || !now.count)
        return has_same_cost;
    size_t most = MAX(before.count, now.count), same = 0;
    if (3 * MIN(before.count, now.count) < 2 * most)
        return false;
    pair_lines(before, now);
    EACH (line, now)
        same += line->partner && line->partner->cost == line->cost;
    return has_same_cost ? same == most : same >= ENOUGH_LINES && 3 * same >= 2 * most;
}

static bool differs_only_in_parameters(const char *old, const char *new)
{
    const char *opening = strrchr(old, '(');
    size_t length = opening ? (size_t)(opening - old) + 1 : 0;
    return length && strncmp(old, new, length) == 0 && !strchr(new + length, '(');
}

static bool fits(const OutlineFunction *old, const OutlineFunction *new, const Table *files)
{
    return old->file == new->file && old->calls == new->calls &&
           (differs_only_in_parameters(old->name, new->name) || has_like_lines(old, new, files));
}

void find_renames(UnpairedFunctions vanished, UnpairedFunctions appeared, const Table *files)
{
    if (vanished.count * appeared.count > MAX_PAIRS)
        return;
    EACH (old, vanished)
        EACH (new, appeared)
            if (fits(old->function, new->function, files)) {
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
