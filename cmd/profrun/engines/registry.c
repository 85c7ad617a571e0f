#include "engines/registry.h"

#include <strings.h>

#include "base/spelling.h"
#include "engines/advice.h"
#include "engines/callgrind/callgrind.h"
#include "engines/dhat/dhat.h"
#include "engines/native/gprof/gprof.h"
#include "engines/native/uftrace/uftrace.h"
#include "engines/native/xray/xray.h"
#include "engines/profgrind/profgrind.h"
#include "engines/profgrind/tool_file.h"

const Engine *const engines[] = {&profgrind_engine, &callgrind_engine, &dhat_engine, &gprof_engine,
                                 &xray_engine,      &uftrace_engine,   NULL};

static const Engine *find_engine(Arena *arena, LocatedText name, Error *error)
{
    Spelling spelling = {.wanted = name.text};
    Strings known = {0};
    spelling_offer(&spelling, AUTOMATIC_ENGINE);
    PUSH(arena, known, AUTOMATIC_ENGINE);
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

bool engine_check_name(Arena *arena, LocatedText name, Error *error)
{
    return strcasecmp(name.text, AUTOMATIC_ENGINE) == 0 || find_engine(arena, name, error);
}

const Engine *engine_choose(Arena *arena, const Profile *profile, const Program *program, const char **note,
                            Error *error)
{
    *note = NULL;
    if (strcasecmp(profile->engine.text, AUTOMATIC_ENGINE) != 0)
        return find_engine(arena, profile->engine, error);
    const Engine *stand_in =
        profile_counts_heap(profile) && !(profile->events & ~(unsigned)EVENT_HEAP) ? &dhat_engine : &callgrind_engine;
    Valgrind valgrind;
    Error ignored;
    if (profgrind_lack(arena, profile, program))
        return stand_in;
    /* If valgrind is missing, planning reports that later. */
    if (!valgrind_find(arena, profile, &valgrind, &ignored) || profgrind_file(arena, &valgrind, program))
        return &profgrind_engine;
    *note = format(arena, "%s counts, which is slower, since %s", stand_in->name, profgrind_absence(arena, &valgrind));
    return stand_in;
}

static bool check_kinds(const Engine *engine, const Targets *targets, Error *error)
{
    EACH (target, targets->regions)
        if ((target->kind == REGION_MARKER) != (targets->regions.items[0].kind == REGION_MARKER))
            return FAIL_AT(error, target->region->name.place,
                           "under the %s engine, marker regions cannot be measured in one run with other kinds\n"
                           "  choose one kind with -r, or keep them in two profiles",
                           engine->name);
    return true;
}

bool engine_plan(const Engine *engine, const Job *job, Plan *plan, Error *error)
{
    *plan = (Plan){0};
    if (job->targets->unfound.count && !engine->follows_work)
        return FAIL(error, "only profgrind looks for '%s' in the programs that are started; name its file in `object`",
                    job->targets->unfound.items[0].name->text);
    if (!(engine->mixes_markers || check_kinds(engine, job->targets, error)) || !engine->plan(job, plan, error))
        return false;
    advise_before(job, engine, &plan->caveats);
    return true;
}

Strings engine_command(const Engine *engine, const Job *job, const Plan *plan)
{
    return engine->plain_command ? engine->plain_command(job, plan) : plan->command;
}

bool engine_run(const Engine *engine, Execution *execution, const Plan *plan, Measurement *measurement, Error *error)
{
    const Job *job = execution->job;
    *measurement = (Measurement){0};
    caveats_join(job->arena, &measurement->caveats, plan->caveats);
    if (job->profile->fixed_random == YES && !execution_preload(execution, "libprofrun-random.so", error))
        return false;
    if (!engine->run(execution, plan, measurement, error))
        return false;
    EACH (region, measurement->regions) {
        if (region->tally.costs.events.count == 0)
            costs_init(&region->tally.costs, &plan->events);
        result_total_up(region);
    }
    advise_after(job, engine, measurement);
    return true;
}
