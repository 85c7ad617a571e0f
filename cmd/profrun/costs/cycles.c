/* Tarjan's strongly connected components, without recursion: call chains can be very long. */
#include "costs/summary.h"

typedef struct {
    uint32_t arrival, lowest; /* arrival counts from 1 */
    uint32_t next_edge, parent;
} Visit;

typedef struct {
    const Summary *summary;
    Visit *visits;
    uint32_t *cycle_of, *open;
    uint32_t open_count, arrivals;
} Walk;

static void arrive(Walk *walk, uint32_t item, uint32_t parent)
{
    walk->arrivals++;
    walk->visits[item] = (Visit){walk->arrivals, walk->arrivals, 0, parent};
    walk->open[walk->open_count++] = item;
}

static uint32_t leave(Walk *walk, uint32_t item)
{
    const Visit *visit = &walk->visits[item];
    while (visit->lowest == visit->arrival && walk->cycle_of[item] == NO_ROW)
        walk->cycle_of[walk->open[--walk->open_count]] = item;
    if (visit->parent != NO_ROW)
        walk->visits[visit->parent].lowest = MIN(walk->visits[visit->parent].lowest, visit->lowest);
    return visit->parent;
}

static void walk_from(Walk *walk, uint32_t item)
{
    arrive(walk, item, NO_ROW);
    while (item != NO_ROW) {
        const Item *caller = &walk->summary->items.items[item];
        Visit *visit = &walk->visits[item];
        if (visit->next_edge == caller->edge_count) {
            item = leave(walk, item);
            continue;
        }
        uint32_t callee = walk->summary->edges.items[caller->first_edge + visit->next_edge++].callee;
        if (!walk->visits[callee].arrival) {
            arrive(walk, callee, item);
            item = callee;
        } else if (walk->cycle_of[callee] == NO_ROW) {
            visit->lowest = MIN(visit->lowest, walk->visits[callee].arrival);
        }
    }
}

uint32_t *find_cycles(Arena *arena, const Summary *summary)
{
    SCRATCH(scratch);
    size_t count = summary->items.count;
    Walk walk = {summary,
                 NEW(&scratch, Visit, count),
                 memset(NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t)),
                 NEW(&scratch, uint32_t, count),
                 0,
                 0};
    for (uint32_t item = 0; item < count; item++)
        if (!walk.visits[item].arrival)
            walk_from(&walk, item);
    return walk.cycle_of;
}
