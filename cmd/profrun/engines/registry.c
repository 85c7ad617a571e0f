#include "engines/registry.h"

#include <strings.h>

#include "base/spelling.h"
#include "engines/advice.h"
#include "engines/callgrind/callgrind.h"
#include "engines/dhat/dhat.h"
#include "engines/native/gprof/gprof.h"
#include "engines/native/uftrace/uftrace.h"
#include "engines/native/xray/xray.h"

const Engine *const engines[] = {&callgrind_engine, &dhat_engine, &gprof_engine, &xray_engine, &uftrace_engine, NULL};

const Engine *engine_find(Arena *arena, LocatedText name, Error *error)
{
    Spelling spelling = {.wanted = name.text};
    Strings known = {0};
    for (const Engine *const *engine = engines; *engine; engine++) {
        if (strcasecmp((*engine)->name, name.text) == 0)
            return *engine;
        spelling_offer(&spelling, (*engine)->name);
        PUSH(arena, known, (*engine)->name);
    }
    error_set_at(error, name.place, "no engine '%s'; there are: %s%s", name.text, join(arena, known, ", "),
                 spelling_hint(arena, &spelling));
    return NULL;
}

static bool check_kinds(const Targets *targets, Error *error)
{
    EACH (target, targets->regions)
        if ((target->kind == REGION_MARKER) != (targets->regions.items[0].kind == REGION_MARKER))
            return FAIL_AT(error, target->region->name.place,
                           "marker regions cannot be measured in one run with other kinds\n"
                           "  choose one kind with -r, or keep them in two profiles");
    return true;
}

bool engine_plan(const Engine *engine, const Job *job, Plan *plan, Error *error)
{
    *plan = (Plan){0};
    if (!check_kinds(job->targets, error) || !engine->plan(job, plan, error))
        return false;
    advise_before(job, &plan->warnings);
    return true;
}

bool engine_run(const Engine *engine, Execution *execution, const Plan *plan, Measurement *measurement, Error *error)
{
    const Job *job = execution->job;
    *measurement = (Measurement){0};
    EACH (warning, plan->warnings)
        PUSH(job->arena, measurement->warnings, *warning);
    if (job->profile->fixed_random == YES && !execution_preload(execution, "libprofrun-random.so", error))
        return false;
    if (!engine->run(execution, plan, measurement, error))
        return false;
    EACH (region, measurement->regions)
        if (region->tally.costs.events.count == 0)
            costs_init(&region->tally.costs, &plan->events);
    advise_after(job, measurement);
    return true;
}
