#include "analysis/samples.h"

#include <math.h>

#include "symbols/object.h"

/* Rough costs of a routine, in instructions. Only the order of its work is fitted, so these need not be exact. */
static const double CALL_COST = 20, BYTE_COST = 1.0 / 16;

Samples samples_begin(Arena *arena, const Metric *metric, const OwnCode *own)
{
    return (Samples){arena,
                     metric,
                     own,
                     .pieces = TABLE(PieceKey, Piece),
                     .lines = TABLE(OwnPlace, SampledLine),
                     .calls = TABLE(SampledCallKey, SampledCall)};
}

/* Where two routines share their code, the first has the work of both. `routines` is NULL if that is not known. */
static size_t routine_of(Arena *arena, const FunctionKey *function, const Routines *routines)
{
    if (starts_with(function->name, "_dl_runtime_resolve"))
        return ROUTINE_BINDING;
    size_t kind = routine_named(name_as_called(arena, function));
    const RoutineKind *own = &routine_kinds[kind];
    if (!routines)
        return kind;
    for (size_t other = ROUTINE_FREE; kind && !routines->of[kind].calls && other < kind; other++)
        if (routines->of[other].calls && routine_kinds[other].measure == own->measure &&
            routine_kinds[other].count == own->count)
            return other;
    return routines->of[kind].calls ? kind : NO_ROUTINE;
}

typedef struct {
    Name name;
    bool is_routine, is_in_libc;
    bool is_outside_routines; /* something other than a routine leads to it */
    bool is_called;
    VECTOR(uint32_t) callees;
} Vertex;

static Name name_of(Arena *arena, const FunctionKey *function)
{
    if (!is_unnamed(function->name))
        return function->name;
    return intern(format(arena, "%#llx in %s", strtoull(function->name, NULL, 16), path_base(function->object)));
}

static Vertex *find_routines(Arena *arena, const Costs *costs, const Routines *routines)
{
    Vertex *vertices = NEW(arena, Vertex, costs->functions.count);
    VECTOR(uint32_t) waiting = {0};
    EACH_ROW (const Call, call, costs->calls) {
        PUSH(arena, vertices[call->key.site.function].callees, call->key.callee);
        vertices[call->key.callee].is_called = true;
    }
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const FunctionKey *key = &costs_function(costs, i)->key;
        size_t kind = routine_of(arena, key, routines);
        vertices[i].name = kind ? intern(routine_kinds[kind].name) : name_of(arena, key);
        vertices[i].is_routine = kind != NO_ROUTINE;
        vertices[i].is_in_libc = is_libc(key->object);
        if (!vertices[i].is_called || !vertices[i].is_in_libc)
            PUSH(arena, waiting, i);
    }
    while (waiting.count) {
        Vertex *vertex = &vertices[waiting.items[--waiting.count]];
        if (vertex->is_routine || vertex->is_outside_routines)
            continue;
        vertex->is_outside_routines = true;
        EACH (callee, vertex->callees)
            PUSH(arena, waiting, *callee);
    }
    return vertices;
}

static void add_piece(Samples *samples, PieceKey key, double count, bool is_in_libc)
{
    if (count == 0)
        return;
    Piece *piece = table_put(samples->arena, &samples->pieces, &key);
    piece->counts[samples->count] += count;
    piece->is_in_libc = is_in_libc;
}

/* An allocator need not touch the bytes that it is asked for. calloc and realloc may, and their cost then shows it. */
static void add_work(Samples *samples, const Routines *routines)
{
    for (size_t kind = ROUTINE_FREE; kind < ROUTINE_KINDS; kind++) {
        const RoutineKind *routine = &routine_kinds[kind];
        RoutineWork work = routines->of[kind];
        double of_calls = CALL_COST * (double)work.calls, count = of_calls + BYTE_COST * (double)work.bytes;
        if (routine->is_allocator)
            count = equal(routine->name, "calloc") || equal(routine->name, "realloc")
                        ? fmin(count, (double)work.instructions)
                        : of_calls;
        add_piece(samples, (PieceKey){.host = intern(routine->name), .function = intern(routine->name)}, count, true);
    }
}

static double count_of(const Samples *samples, const Costs *costs, const Count *counts)
{
    return (double)metric_count(samples->metric, counts, costs->events.count);
}

/* Allocations are charged to the allocator's caller, which many own lines may share. So for the heap, the own lines
 * themselves are the pieces. */
static void add_own_lines(Samples *samples, const Costs *costs, bool are_pieces)
{
    SCRATCH(arena);
    OwnLines own = own_lines_of(&arena, costs, (OwnOptions){.own = samples->own});
    EACH (line, own.lines) {
        OwnPlace place = {line->file, line->function, line->function_file, line->line};
        double count = count_of(samples, costs, line->cost);
        ((SampledLine *)table_put(samples->arena, &samples->lines, &place))->counts[samples->count] += count;
        if (are_pieces)
            add_piece(samples, (PieceKey){place, .function = line->function}, count, false);
    }
}

void samples_add(Samples *samples, const Costs *costs, const Routines *routines)
{
    SCRATCH(arena);
    bool is_sparse = event_traits(samples->metric->name).is_sparse;
    routines = routines->are_known && equal(samples->metric->name, "Ir") ? routines : NULL;
    const Vertex *vertices = find_routines(&arena, costs, routines);
    OwnPlacer placer = own_placer(&arena, samples->own, (NameFilter){0});
    add_own_lines(samples, costs, is_sparse);
    if (routines)
        add_work(samples, routines);
    EACH_ROW (const Line, line, costs->lines) {
        const Site *site = &line->site;
        const Vertex *host = &vertices[site->function];
        if (!is_sparse && (host->is_outside_routines || !routines))
            add_piece(samples,
                      (PieceKey){own_place_of(&placer, costs, *site), host->name,
                                 site->frame ? site->frame->name : host->name, site->file, site->line,
                                 !host->is_outside_routines},
                      count_of(samples, costs, line->self), host->is_in_libc);
    }
    EACH_ROW (const Call, call, costs->calls) {
        const Site *site = &call->key.site;
        if (routines && !vertices[site->function].is_outside_routines)
            continue;
        SampledCallKey key = {own_place_of(&placer, costs, *site), vertices[site->function].name,
                              vertices[call->key.callee].name, site->line};
        SampledCall *sum = table_put(samples->arena, &samples->calls, &key);
        sum->calls[samples->count] += (double)call->count;
        sum->inclusive[samples->count] += count_of(samples, costs, call->inclusive);
        sum->is_made_by_libc = vertices[site->function].is_in_libc;
    }
    samples->totals[samples->count++] = count_of(samples, costs, costs->totals);
}
