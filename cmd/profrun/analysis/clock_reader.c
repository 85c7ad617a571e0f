#include "analysis/clock_reader.h"

#include "analysis/outline.h"
#include "symbols/foreign.h"

enum { MAX_WRAPPERS = 8 };

static bool is_clock(const char *name)
{
    static const char *const clocks[] = {"clock_gettime", "gettimeofday", "time", "times", "getrusage"};
    const char *plain = name + strspn(name, "_");
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        if (after(plain, clocks[i]) && (!*after(plain, clocks[i]) || equal(after(plain, clocks[i]), "_syscall")))
            return true;
    return false;
}

static const Call *call_of(const Costs *costs, uint32_t function)
{
    EACH_ROW (const Call, call, costs->calls)
        if (call->key.callee == function && call->key.site.function != function)
            return call;
    return NULL;
}

static Name reader_above(const Costs *costs, uint32_t function)
{
    SCRATCH(arena);
    const Call *call;
    for (int i = 0; i < MAX_WRAPPERS && (call = call_of(costs, function)); i++) {
        function = call->key.site.function;
        const FunctionKey *caller = &costs_function(costs, function)->key;
        for (const SourceFrame *frame = call->key.site.frame; frame && frame->caller; frame = frame->caller)
            if (!is_in_standard_namespace(&arena, frame->name))
                return outline_name(frame->name, caller->object);
        if (!is_libc(caller->object) && !is_in_standard_namespace(&arena, caller->name))
            break;
    }
    return outline_name(costs_function(costs, function)->key.name, costs_function(costs, function)->key.object);
}

Name find_clock_reader(const Tally *tally)
{
    for (uint32_t i = 0; i < tally->costs.functions.count; i++) {
        const FunctionKey *key = &costs_function(&tally->costs, i)->key;
        if (is_libc(key->object) && is_clock(key->name))
            return reader_above(&tally->costs, i);
    }
    return tally->clock_reader ? outline_name(tally->clock_reader, "a library") : NULL;
}
