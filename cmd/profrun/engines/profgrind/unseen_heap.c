#include "engines/profgrind/unseen_heap.h"

#include "symbols/allocators.h"

static bool is_in_copy(const Site *site)
{
    return is_in_rust_allocator_frame(site->frame) && !is_rust_allocator(source_frame_outermost(site->frame)->name);
}

/* The object in which copies of the allocator ran, and led to no allocation that was seen; or NULL. */
static Name object_of_idle_copies(const Costs *costs, size_t blocks)
{
    Name object = NULL;
    EACH_ROW (const Line, line, costs->lines) {
        if (!is_in_copy(&line->site))
            continue;
        if (line->self[blocks])
            return NULL;
        object = costs_function(costs, line->site.function)->key.object;
    }
    EACH_ROW (const Call, call, costs->calls)
        if (call->inclusive[blocks] && is_in_copy(&call->key.site))
            return NULL;
    return object;
}

/* Rust's library calls an empty function, __rust_no_alloc_shim_is_unstable, before each allocation. More such calls
 * than blocks reveal unseen allocations, even without debug information. */
static Name object_of_announced_blocks(const Costs *costs, size_t blocks)
{
    Name object = NULL;
    Count announced = 0;
    EACH_ROW (const Call, call, costs->calls) {
        const FunctionKey *callee = &costs_function(costs, call->key.callee)->key;
        if (strstr(callee->name, "__rust_no_alloc_shim_is_unstable")) {
            announced += call->count;
            object = callee->object;
        }
    }
    return announced > costs->totals[blocks] ? object : NULL;
}

void warn_of_inlined_allocator(Arena *arena, LoadedObjects *loaded, const Result *region, Caveats *caveats)
{
    const Costs *costs = &region->tally.costs;
    int blocks = events_find(&costs->events, "blocks");
    Name path = blocks < 0 ? NULL : object_of_idle_copies(costs, (size_t)blocks);
    path = path || blocks < 0 ? path : object_of_announced_blocks(costs, (size_t)blocks);
    const Object *object = path ? loaded_object(loaded, path) : NULL;
    if (object && has_own_rust_allocator(object))
        WARN_OF_REGION(arena, *caveats, LOST_ALLOCATIONS, region->name,
                       " uses a #[global_allocator] that is inlined, so its allocations cannot be seen; mark its "
                       "methods #[inline(never)], or build with std::alloc::System for this run");
}
