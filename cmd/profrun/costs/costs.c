#include "costs/costs.h"

void costs_init(Costs *costs, const Events *events)
{
    size_t counts = events->count * sizeof(Count);
    costs->events = *events;
    costs->is_sparse = leading_traits(events).is_sparse;
    costs->functions = (Table){.key_size = sizeof(FunctionKey), .row_size = sizeof(Function) + counts};
    costs->lines = (Table){.key_size = sizeof(Site), .row_size = sizeof(Line) + counts};
    costs->calls = (Table){.key_size = sizeof(CallKey), .row_size = sizeof(Call) + counts};
    costs->jumps = TABLE(JumpKey, Jump);
}

void costs_release(Costs *costs)
{
    arena_release(&costs->arena);
    *costs = (Costs){0};
}

static void accumulate(Costs *costs, Count *into, const Count *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        costs->overflowed |= __builtin_add_overflow(into[i], from[i], &into[i]);
}

uint32_t costs_add_function(Costs *costs, const FunctionKey *key)
{
    return table_add(&costs->arena, &costs->functions, key);
}

void costs_add_self(Costs *costs, const Site *site, const Count *self)
{
    Function *function = table_row(&costs->functions, site->function);
    bool overflowed = false;
    for (size_t i = 0, count = costs->events.count; i < count; i++)
        overflowed |= (int)__builtin_add_overflow(function->self[i], self[i], &function->self[i]) |
                      __builtin_add_overflow(costs->totals[i], self[i], &costs->totals[i]);
    costs->overflowed |= overflowed;
    costs->has_frames |= site->frame != NULL;
    costs->has_inlined_code |= site->frame && site->frame->caller;
    if (!costs->skips_lines)
        accumulate(costs, ((Line *)table_put(&costs->arena, &costs->lines, site))->self, self, costs->events.count);
}

void costs_add_call(Costs *costs, const CallKey *key, Count count, const Count *inclusive)
{
    CallKey unplaced = {.site.function = key->site.function, .callee = key->callee};
    Call *call = table_put(&costs->arena, &costs->calls, costs->skips_lines ? &unplaced : key);
    accumulate(costs, &call->count, &count, 1);
    accumulate(costs, call->inclusive, inclusive, costs->events.count);
}

void costs_add_jump(Costs *costs, const Jump *jump)
{
    if (costs->skips_lines)
        return;
    Jump *sum = table_put(&costs->arena, &costs->jumps, &jump->key);
    accumulate(costs, &sum->taken, &jump->taken, 1);
    accumulate(costs, &sum->executed, &jump->executed, 1);
}

void costs_drop_idle_callers(Costs *costs, bool keeps_counted_calls)
{
    Table calls = costs->calls;
    costs->calls = (Table){.key_size = calls.key_size, .row_size = calls.row_size};
    EACH_ROW (const Call, call, calls)
        if (costs_function(costs, call->key.site.function)->self[0] != 0 || (keeps_counted_calls && call->count))
            costs_add_call(costs, &call->key, call->count, call->inclusive);
}

void costs_clamp_calls(Costs *costs)
{
    EACH_ROW (Call, call, costs->calls)
        for (size_t event = 0; event < costs->events.count; event++)
            call->inclusive[event] = MAX(call->inclusive[event], 0);
}

void costs_zero_event(Costs *costs, size_t event)
{
    costs->totals[event] = 0;
    EACH_ROW (Function, function, costs->functions)
        function->self[event] = 0;
    EACH_ROW (Line, line, costs->lines)
        line->self[event] = 0;
    EACH_ROW (Call, call, costs->calls)
        call->inclusive[event] = 0;
}

static void merge_records(Costs *into, const Costs *from, const uint32_t *destinations)
{
    SCRATCH(arena);
    uint32_t *renumbered = NEW(&arena, uint32_t, from->functions.count);
    for (uint32_t i = 0; i < from->functions.count; i++) {
        renumbered[i] = costs_add_function(into, &costs_function(from, destinations ? destinations[i] : i)->key);
        if (from->skips_lines)
            costs_add_self(into, &(Site){.function = renumbered[i]}, costs_function(from, i)->self);
    }
    EACH_ROW (const Line, line, from->lines) {
        Site site = line->site;
        site.function = renumbered[site.function];
        costs_add_self(into, &site, line->self);
    }
    EACH_ROW (const Call, call, from->calls) {
        CallKey key = call->key;
        key.site.function = renumbered[key.site.function];
        key.callee = renumbered[key.callee];
        costs_add_call(into, &key, call->count, call->inclusive);
    }
    EACH_ROW (const Jump, row, from->jumps) {
        Jump jump = *row;
        jump.key.site.function = renumbered[jump.key.site.function];
        costs_add_jump(into, &jump);
    }
}

void costs_join_functions(Costs *costs, const uint32_t *destinations)
{
    Costs from = *costs;
    costs->arena = (Arena){0};
    costs_init(costs, &from.events);
    memset(costs->totals, 0, sizeof costs->totals);
    merge_records(costs, &from, destinations);
    costs_release(&from);
}

static const Count *chosen(const Count *counts, const int *columns, size_t count, Count *into)
{
    for (size_t i = 0; i < count; i++)
        into[i] = counts[columns[i]];
    return into;
}

void costs_choose_events(Costs *costs, const Events *events)
{
    if (costs->events.count == 0 || events_equal(&costs->events, events))
        return;
    int columns[MAX_EVENTS];
    Count counts[MAX_EVENTS];
    for (size_t i = 0; i < events->count; i++)
        columns[i] = events_find(&costs->events, events->names[i]);
    Costs from = *costs;
    costs->arena = (Arena){0};
    costs_init(costs, events);
    memset(costs->totals, 0, sizeof costs->totals);
    EACH_ROW (const Function, function, from.functions)
        costs_add_function(costs, &function->key);
    EACH_ROW (const Line, line, from.lines)
        costs_add_self(costs, &line->site, chosen(line->self, columns, events->count, counts));
    EACH_ROW (const Call, call, from.calls)
        costs_add_call(costs, &call->key, call->count, chosen(call->inclusive, columns, events->count, counts));
    costs_release(&from);
}

bool costs_merge(Costs *into, const Costs *from, Error *error)
{
    SCRATCH(arena);
    if (from->events.count == 0)
        return true;
    if (into->events.count == 0) {
        costs_init(into, &from->events);
        into->marks_recursion = from->marks_recursion;
    }
    if (!events_equal(&into->events, &from->events))
        return FAIL(error, "the events '%s' cannot be added to '%s'", events_text(&arena, &from->events),
                    events_text(&arena, &into->events));
    into->has_addresses |= from->has_addresses;
    into->stack_depth = MAX(into->stack_depth, from->stack_depth);
    into->omits_calls |= from->omits_calls;
    merge_records(into, from, NULL);
    return !into->overflowed || FAIL(error, "a count overflows 64 bits");
}

bool costs_count_calls(const Costs *costs)
{
    if (!costs->omits_calls)
        return !costs->is_sparse;
    EACH_ROW (const Call, call, costs->calls)
        if (costs_known_calls(costs, call->count) != UNKNOWN_CALLS)
            return true;
    return false;
}

bool is_unnamed(const char *name)
{
    return starts_with(name, "0x0");
}
