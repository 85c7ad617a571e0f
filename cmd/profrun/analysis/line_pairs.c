#include "analysis/line_pairs.h"

#include "base/table.h"

enum { LOOK_AHEAD = 8, MAX_CANDIDATES = 32 };

typedef struct {
    Name file;
    int64_t value; /* a number, or a cost */
} LineKey;

typedef struct {
    LineKey key;
    CostedLine *line;
} Found;

typedef struct {
    CostedLines old, new;
    Table by_number, by_cost;
    CostedLine **next; /* for each old line: the next of the same cost */
} Pairing;

static CostedLine *unpaired_at(const Pairing *pairing, const CostedLine *new, int64_t distance)
{
    const Found *found = table_get(&pairing->by_number, &(LineKey){new->file, new->number - distance});
    return found && !found->line->partner ? found->line : NULL;
}

static size_t lines_explained(const Pairing *pairing, const CostedLine *first, int64_t distance)
{
    size_t count = 0, left = (size_t)(pairing->new.items + pairing->new.count - first);
    for (size_t i = 0; i < MIN(left, LOOK_AHEAD) && first[i].file == first->file; i++) {
        const CostedLine *old = unpaired_at(pairing, &first[i], distance);
        count += old && old->cost == first[i].cost;
    }
    return count;
}

/* The old line of the same cost that this one is; or NULL. */
static CostedLine *find_unchanged(const Pairing *pairing, const CostedLine *new, int64_t distance)
{
    CostedLine *best = unpaired_at(pairing, new, distance);
    if (best && best->cost == new->cost)
        return best;
    best = NULL;
    size_t best_count = lines_explained(pairing, new, distance), tried = 0;
    Found *same = table_get(&pairing->by_cost, &(LineKey){new->file, new->cost});
    while (same && same->line && same->line->partner)
        same->line = pairing->next[same->line - pairing->old.items];
    for (CostedLine *old = same ? same->line : NULL; old && tried++ < MAX_CANDIDATES;
         old = pairing->next[old - pairing->old.items]) {
        size_t count = old->partner ? 0 : lines_explained(pairing, new, new->number - old->number);
        if (count > best_count) {
            best = old;
            best_count = count;
        }
    }
    return best;
}

static void pair_by(const Pairing *pairing, int64_t first_distance,
                    CostedLine *(*find)(const Pairing *pairing, const CostedLine *new, int64_t distance))
{
    int64_t distance = first_distance;
    EACH (new, pairing->new) {
        if (new > pairing->new.items &&new->file != new[-1].file)
            distance = 0;
        if (!new->partner && (new->partner = find(pairing, new, distance)))
            new->partner->partner = new;
        if (new->partner)
            distance = new->number - new->partner->number;
    }
}

void pair_lines(CostedLines old, CostedLines new)
{
    if (old.count == 0 || new.count == 0)
        return;
    SCRATCH(arena);
    Pairing pairing = {old, new, TABLE(LineKey, Found), TABLE(LineKey, Found), NEW(&arena, CostedLine *, old.count)};
    for (size_t i = old.count; i-- > 0;) {
        CostedLine *line = &old.items[i];
        Found *same = table_put(&arena, &pairing.by_cost, &(LineKey){line->file, line->cost});
        pairing.next[i] = same->line;
        same->line = line;
        ((Found *)table_put(&arena, &pairing.by_number, &(LineKey){line->file, line->number}))->line = line;
    }
    int64_t distance = old.items[0].file == new.items[0].file ? new.items[0].number - old.items[0].number : 0;
    if (lines_explained(&pairing, new.items, 0) > lines_explained(&pairing, new.items, distance))
        distance = 0;
    pair_by(&pairing, distance, find_unchanged);
    pair_by(&pairing, distance, unpaired_at);
}
