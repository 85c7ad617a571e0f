#include "gate/matching.h"

typedef struct {
    Name name;
    const Outline *outline; /* NULL once it is paired */
} Named;

typedef struct {
    Count total, calls;
} Figures;

typedef struct {
    Figures figures;
    size_t olds, news;
    Named *old;
} Alike;

static Figures figures_of(const Outline *outline)
{
    return (Figures){outline->totals[0], outline->calls};
}

static void pair_renamed(Arena *arena, const Table *old, RegionPairs pairs)
{
    Table index = TABLE(Figures, Alike);
    EACH_ROW (Named, named, *old)
        if (named->outline && named->outline->totals[0] > 0) {
            Figures figures = figures_of(named->outline);
            Alike *alike = table_put(arena, &index, &figures);
            alike->olds++;
            alike->old = named;
        }
    for (int pass = 0; pass < 2; pass++)
        EACH (pair, pairs) {
            Figures figures = figures_of(pair->new);
            Alike *alike = pair->old ? NULL : table_get(&index, &figures);
            if (alike && pass == 0)
                alike->news++;
            else if (alike && alike->olds == 1 && alike->news == 1) {
                *pair = (RegionPair){alike->old->outline, pair->new, true};
                alike->old->outline = NULL;
            }
        }
}

RegionPairs match_regions(Arena *arena, const Snapshot *old, const Snapshot *new, bool finds_renames)
{
    SCRATCH(scratch);
    RegionPairs pairs = {0};
    /* A bare file's region is named by chance. */
    if (old && (old->is_bare || new->is_bare) && old->regions.count == 1 && new->regions.count == 1) {
        PUSH(arena, pairs, (RegionPair){old->regions.items, new->regions.items, false});
        return pairs;
    }
    Table by_name = TABLE(Name, Named);
    for (size_t i = 0; old && i < old->regions.count; i++) {
        const Outline *region = &old->regions.items[i];
        if (!old->base_commit || !(region->is_partial || outline_is_empty(region)))
            ((Named *)table_put(&scratch, &by_name, &(Name){intern(region->name)}))->outline = region;
    }
    EACH (region, new->regions) {
        Named *named = table_get(&by_name, &(Name){intern(region->name)});
        PUSH(arena, pairs, (RegionPair){named ? named->outline : NULL, region, false});
        if (named)
            named->outline = NULL;
    }
    if (finds_renames)
        pair_renamed(&scratch, &by_name, pairs);
    EACH_ROW (const Named, named, by_name)
        if (named->outline)
            PUSH(arena, pairs, (RegionPair){.old = named->outline});
    return pairs;
}
