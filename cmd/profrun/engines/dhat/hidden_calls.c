#include "engines/dhat/hidden_calls.h"

#include "engines/dhat/allocators.h"

typedef struct {
    const CodePlace *outer;
    const RealFunction *inner;
} GapKey;

typedef struct {
    GapKey key;
    Gap gap;
} KnownGap;

typedef struct {
    BranchFinder *branches;
    const RealFunction *inner;
    bool follows_pointers;
} Search;

HiddenCalls hidden_calls_open(Places *places)
{
    return (HiddenCalls){places, TABLE(GapKey, KnownGap), {.branches = &places->branches}};
}

static bool is_allocator(Destination destination)
{
    return is_replaced_allocator(destination.import) ||
           (destination.function && is_replaced_allocator(destination.function->symbol));
}

static bool arrives(const Search *search, Destination destination)
{
    return search->inner ? destination.function == search->inner : is_allocator(destination);
}

/* Adds all that can follow by tail calls to a table of functions. Returns whether the inner function can. */
static bool explore(Arena *arena, const Search *search, Destination start, Table *reached)
{
    *reached = TABLE(void *, void *);
    bool can_arrive = arrives(search, start) || (start.is_pointer && search->follows_pointers);
    if (start.function && !is_allocator(start))
        table_add(arena, reached, &start.function);
    for (uint32_t next = 0; next < reached->count; next++) {
        TailCalls calls = branches_tail_calls(search->branches, *(const RealFunction **)table_row(reached, next));
        EACH (call, calls) {
            can_arrive |= arrives(search, call->to) || (call->to.is_pointer && search->follows_pointers);
            if (call->to.function && !is_allocator(call->to))
                table_add(arena, reached, &call->to.function);
        }
    }
    return can_arrive;
}

static TailCalls calls_that_lead_on(Arena *arena, const Search *search, const RealFunction *function)
{
    TailCalls leading = {0}, calls = branches_tail_calls(search->branches, function);
    EACH (call, calls) {
        SCRATCH(scratch);
        Table reached;
        if (explore(&scratch, search, call->to, &reached))
            PUSH(arena, leading, *call);
    }
    return leading;
}

static void add_possible(Places *places, const Search *search, Destination start, Gap *gap)
{
    SCRATCH(arena);
    Table reached;
    explore(&arena, search, start, &reached);
    EACH_ROW (const RealFunction *, function, reached) {
        TailCalls calls = calls_that_lead_on(&arena, search, *function);
        EACH (call, calls) {
            PUSH(&places->arena, gap->possible, places_of_jump(places, call->from));
            gap->has_pointer |= call->to.is_pointer;
        }
    }
}

static bool go_same_way(const Search *search, TailCalls calls)
{
    EACH (call, calls)
        if (call->to.function != calls.items[0].to.function || call->to.is_pointer != calls.items[0].to.is_pointer)
            if (!arrives(search, call->to) || !arrives(search, calls.items[0].to))
                return false;
    return calls.count > 0;
}

/* glibc calls main through a pointer, from a function that does nothing else so. */
static Destination called_from(Places *places, const CodePlace *outer)
{
    Destination destination = branches_called_before(&places->branches, (Location){outer->object, outer->address + 1});
    const Object *program = places->loaded->program->executable;
    const Symbol *main = destination.is_pointer && program && equal(outer->key.name, "__libc_start_call_main")
                             ? object_function(program, "main")
                             : NULL;
    return main ? branches_called_at(&places->branches, (Location){program, main->address}) : destination;
}

static Gap find_gap(Places *places, const CodePlace *outer, const RealFunction *inner)
{
    enum { MAX_CHAIN = 100 };
    SCRATCH(arena);
    Search search = {&places->branches, inner, true};
    Gap gap = {0};
    Destination next = called_from(places, outer);
    while (next.function && !arrives(&search, next) && !is_allocator(next) && gap.certain.count < MAX_CHAIN) {
        TailCalls calls = calls_that_lead_on(&arena, &search, next.function);
        PUSH(&places->arena, gap.certain,
             calls.count == 1 ? places_of_jump(places, calls.items[0].from)
                              : places_of_function(places, next.function));
        if (!go_same_way(&search, calls)) {
            add_possible(places, &search, next, &gap);
            return gap;
        }
        for (size_t i = 0; calls.count > 1 && i < calls.count; i++)
            PUSH(&places->arena, gap.possible, places_of_jump(places, calls.items[i].from));
        next = calls.items[0].to;
    }
    /* The inner function may also have left by a tail call, and come back by another. */
    search.follows_pointers = false;
    add_possible(places, &search, next, &gap);
    gap.has_pointer = next.is_pointer;
    return gap;
}

Gap hidden_calls_between(HiddenCalls *hidden, const CodePlace *outer, const RealFunction *inner)
{
    GapKey key = {outer, inner};
    const KnownGap *known = table_get(&hidden->gaps, &key);
    if (known)
        return known->gap;
    Gap gap = find_gap(hidden->places, outer, inner);
    ((KnownGap *)table_put(&hidden->places->arena, &hidden->gaps, &key))->gap = gap;
    return gap;
}

CodePlaces hidden_calls_behind_pointer(Arena *arena, HiddenCalls *hidden, const RealFunction *function,
                                       const RealFunction *inner)
{
    Search search = {&hidden->places->branches, inner, true};
    TailCalls calls = calls_that_lead_on(arena, &search, function);
    CodePlaces found = {0};
    if (calls.count && may_be_pointed_to(&hidden->pointed_to, function))
        EACH (call, calls)
            PUSH(arena, found, places_of_jump(hidden->places, call->from));
    return found;
}
