#include "analysis/phases.h"

#include "symbols/foreign.h"
#include "symbols/pattern.h"

enum { MAX_PHASES = 8, MAX_DESCENT = 12 };
/* Shares of the cost of the function that contains the phases. */
static const double SMALLEST_PHASE = 0.0001, SMALLEST_INNER_PHASE = 0.02, DOMINANT_SHARE = 0.8;

static int compare_phases(const void *a, const void *b)
{
    return ORDER(((const Phase *)b)->cost, ((const Phase *)a)->cost);
}

static bool is_own(const Program *program, const Item *item)
{
    static const char *const runtimes[] = {"std::", "core::", "alloc::",   "<",    "rt.",
                                           "_d_",   "__",     "_gfortran", "_dl_", "(below"};
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (starts_with(without_return_type(item->name), runtimes[i]))
            return false;
    if (!item->is_real &&
        (is_library_source(item->file) || strchr(item->name, '{'))) /* that is a closure or a lambda */
        return false;
    EACH (object, program->objects)
        if (equal((*object)->path, item->object))
            return (*object)->is_executable || !object_is_system(*object) || program->executable->is_stripped;
    return false;
}

/* What a function calls, looking through the language's runtime and through functions without names. */
static void add_callees(Arena *arena, const Program *program, const Summary *summary, const Item *caller, bool *seen,
                        Phases *phases)
{
    for (uint32_t i = caller->first_edge; i < caller->first_edge + caller->edge_count; i++) {
        const Edge *edge = &summary->edges.items[i];
        const Item *callee = &summary->items.items[edge->callee];
        if (seen[edge->callee])
            continue;
        seen[edge->callee] = true;
        bool is_system = strstr(callee->object, "/libc.so") || strstr(callee->object, "/ld-") ||
                         strstr(callee->object, "/libstdc++") || strstr(callee->object, "/libm.so");
        if (is_own(program, callee) && !is_unnamed(callee->name) && !is_system)
            PUSH(arena, *phases, (Phase){callee, callee->inclusive[0]});
        else
            add_callees(arena, program, summary, callee, seen, phases);
    }
}

static Phases phases_under(Arena *arena, const Program *program, const Summary *summary, const Item *holder, bool *seen)
{
    Phases phases = {0};
    add_callees(arena, program, summary, holder, seen, &phases);
    SORT(phases, compare_phases);
    while (phases.count > 0 &&
           (double)phases.items[phases.count - 1].cost < SMALLEST_PHASE * (double)holder->inclusive[0])
        phases.count--;
    phases.count = MIN(phases.count, MAX_PHASES);
    return phases;
}

static const Item *starting_point(const Summary *summary)
{
    const Item *start = NULL;
    EACH (item, summary->items) {
        if (equal(item->name, "main"))
            return item;
        start = !start || item->inclusive[0] > start->inclusive[0] ? item : start;
    }
    return start;
}

Phases find_phases(Arena *arena, const Program *program, const Summary *summary)
{
    const Item *holder = starting_point(summary);
    bool *seen = NEW(arena, bool, summary->items.count);
    Phases phases = {0};
    for (int depth = 0; holder && depth < MAX_DESCENT; depth++) {
        Phases inner = phases_under(arena, program, summary, holder, seen);
        if (inner.count == 0)
            break;
        bool is_mere_wrapper = phases.count == 1;
        if (is_mere_wrapper)
            phases.count = 0;
        EACH (phase, inner)
            if (phases.count < 2 || (double)phase->cost > SMALLEST_INNER_PHASE * (double)holder->inclusive[0] ||
                depth == 0)
                PUSH(arena, phases, *phase);
        const Phase *most_expensive = &inner.items[0];
        bool dominates = (most_expensive->item->calls == 1 || !most_expensive->item->is_real) &&
                         (double)most_expensive->cost > DOMINANT_SHARE * (double)holder->inclusive[0];
        holder = dominates ? most_expensive->item : NULL;
    }
    SORT(phases, compare_phases);
    phases.count = MIN(phases.count, MAX_PHASES);
    return phases;
}
