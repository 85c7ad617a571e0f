#include "engines/dhat/hidden_calls.h"

#include "engines/dhat/allocators.h"

typedef struct {
    const CodePlace *outer;
    const RealFunction *inner;
} FramePair;

typedef struct {
    FramePair key;
    HiddenTailCalls tail_calls;
} KnownPair;

typedef struct {
    BranchFinder *branches;
    const RealFunction *inner;
    bool follows_pointers;
} Search;

HiddenCalls hidden_calls_open(Places *places)
{
    return (HiddenCalls){places, TABLE(FramePair, KnownPair), {.branches = &places->branches}};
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

/* Fills `reached` with every function that tail calls can lead to from `start`. Returns whether they can lead to the
 * inner function. */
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

static void add_possible(Places *places, const Search *search, Destination start, HiddenTailCalls *tail_calls)
{
    SCRATCH(arena);
    Table reached;
    explore(&arena, search, start, &reached);
    EACH_ROW (const RealFunction *, function, reached) {
        TailCalls calls = calls_that_lead_on(&arena, search, *function);
        EACH (call, calls) {
            PUSH(&places->arena, tail_calls->possible, places_of_jump(places, call->from));
            tail_calls->has_pointer |= call->to.is_pointer;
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

/* The destination of the outer frame's call. glibc's __libc_start_call_main calls main through a pointer, and that
 * pointer is taken to be main. */
static Destination called_from(Places *places, const CodePlace *outer)
{
    Destination destination = branches_called_before(&places->branches, (Location){outer->object, outer->address + 1});
    const Object *program = places->loaded->program->executable;
    const Symbol *main = destination.is_pointer && program && equal(outer->key.name, "__libc_start_call_main")
                             ? object_function(program, "main")
                             : NULL;
    return main ? branches_called_at(&places->branches, (Location){program, main->address}) : destination;
}

static HiddenTailCalls find_tail_calls(Places *places, const CodePlace *outer, const RealFunction *inner)
{
    enum { MAX_CHAIN = 100 };
    SCRATCH(arena);
    Search search = {&places->branches, inner, true};
    HiddenTailCalls tail_calls = {0};
    Destination next = called_from(places, outer);
    while (next.function && !arrives(&search, next) && !is_allocator(next) && tail_calls.certain.count < MAX_CHAIN) {
        TailCalls calls = calls_that_lead_on(&arena, &search, next.function);
        PUSH(&places->arena, tail_calls.certain,
             calls.count == 1 ? places_of_jump(places, calls.items[0].from)
                              : places_of_function(places, next.function));
        if (!go_same_way(&search, calls)) {
            add_possible(places, &search, next, &tail_calls);
            return tail_calls;
        }
        for (size_t i = 0; calls.count > 1 && i < calls.count; i++)
            PUSH(&places->arena, tail_calls.possible, places_of_jump(places, calls.items[i].from));
        next = calls.items[0].to;
    }
    /* The inner function may also have left by a tail call, and come back by another. */
    search.follows_pointers = false;
    add_possible(places, &search, next, &tail_calls);
    tail_calls.has_pointer = next.is_pointer;
    return tail_calls;
}

HiddenTailCalls hidden_calls_between(HiddenCalls *hidden, const CodePlace *outer, const RealFunction *inner)
{
    FramePair key = {outer, inner};
    const KnownPair *known = table_get(&hidden->by_frame_pair, &key);
    if (known)
        return known->tail_calls;
    HiddenTailCalls tail_calls = find_tail_calls(hidden->places, outer, inner);
    ((KnownPair *)table_put(&hidden->places->arena, &hidden->by_frame_pair, &key))->tail_calls = tail_calls;
    return tail_calls;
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
