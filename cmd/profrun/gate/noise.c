#include "gate/noise.h"

#include <math.h>
#include <strings.h>

/* The cost of freeing a block depends on its size, so `free` is given the bytes that the allocators were asked for. */
static RoutineWork work_of(const Routines *routines, size_t kind)
{
    RoutineWork work = routines->of[kind];
    for (size_t i = 0; kind == ROUTINE_FREE && i < ROUTINE_KINDS; i++)
        work.bytes = count_sum(work.bytes, routine_kinds[i].is_allocator ? routines->of[i].bytes : 0);
    return work;
}

/* How much `cost` would change if it were proportional to a quantity that went from `old` to `new`. */
static long double in_step(Count cost, Count old, Count new)
{
    return old == new ? 0 : old == 0 ? INFINITY : (long double)cost *(long double)(new - old) / (long double)old;
}

static Count noise_of(RoutineWork old, RoutineWork new)
{
    Count change = new.instructions - old.instructions;
    long double by_calls = in_step(old.instructions, old.calls, new.calls),
                by_bytes = in_step(old.instructions, old.bytes, new.bytes);
    long double least = fminl(0, fminl(by_calls, by_bytes)), most = fmaxl(0, fmaxl(by_calls, by_bytes));
    return llroundl((long double)change - fminl(fmaxl((long double)change, least), most));
}

Noise noise_between(const Result *old, const Result *new)
{
    const Routines *before = &old->tally.routines, *now = &new->tally.routines;
    Noise noise = {0};
    for (size_t i = ROUTINE_BINDING; before->are_known && now->are_known && i < ROUTINE_KINDS; i++) {
        noise.of[i] = i == ROUTINE_BINDING     ? now->of[i].instructions - before->of[i].instructions
                      : i == ROUTINE_COLLECTOR ? 0
                                               : noise_of(work_of(before, i), work_of(now, i));
        noise.total = count_sum(noise.total, noise.of[i]);
    }
    return noise;
}

Count noise_in(const Result *old, const Result *new, const char *event)
{
    return strcasecmp(event, "Ir") == 0 ? noise_between(old, new).total : 0;
}

/* The self cost of the functions in the user's own files. */
static Count cost_of_compiled_code(const Result *result)
{
    SCRATCH(arena);
    Table files = TABLE(Name, Name);
    Count cost = 0;
    EACH (function, result->outline.own_functions)
        if (!equal(function->file, "???"))
            table_add(&arena, &files, &function->file);
    int event = events_find(&result->events, "Ir");
    EACH (function, result->outline.functions)
        if (event >= 0 && table_get(&files, &function->file))
            cost = count_sum(cost, function->self[event]);
    return cost;
}

Count interpreter_noise(const Result *old, const Result *new)
{
    enum { PYTHON_NOISE = 2000 };
    return equal_or_null(new->harness, "pytest") && cost_of_compiled_code(new) <= cost_of_compiled_code(old)
               ? PYTHON_NOISE
               : 0;
}
