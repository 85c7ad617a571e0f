#include "engines/engine.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "base/files.h"
#include "base/spelling.h"
#include "costs/gate.h"
#include "engines/advice.h"
#include "launch/environment.h"

extern const Engine callgrind_engine, gprof_engine, xray_engine, uftrace_engine;
const Engine *const engines[] = {&callgrind_engine, &gprof_engine, &xray_engine, &uftrace_engine, NULL};

const Engine *engine_find(Arena *arena, Word name, Error *error)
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

static bool check_limits(const Job *job, Plan *plan, Limits limits, Error *error)
{
    EACH (limit, limits)
        if (!limit_fits(job->arena, limit, &plan->events, error))
            return false;
    if (limits.count && job->profile->reproducible == UNSET)
        WARN(job->arena, plan->warnings,
             "the profile has limits; add `reproducible: yes`, so that counts do not vary with the environment");
    return true;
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
    if (!check_kinds(job->targets, error) || !engine->plan(job, plan, error) ||
        !check_limits(job, plan, job->profile->limits, error))
        return false;
    EACH (region, job->profile->regions)
        if (!check_limits(job, plan, region->limits, error))
            return false;
    advise_before(job, &plan->warnings);
    return true;
}

const char *engine_fixed_length_path(const Job *job, const char *name)
{
    enum { FIXED_LENGTH = 160 };
    Text path = {.arena = job->arena};
    text_printf(&path, "%s/", job->workspace);
    while (path.length < FIXED_LENGTH)
        text_add_char(&path, '/');
    text_add(&path, name);
    return text_string(&path);
}

bool engine_preload(const Job *job, const char *library, Strings *environment, Error *error)
{
    Arena *arena = job->arena;
    const char *path = own_file(arena, library, format(arena, "lib/profrun/%s", library));
    if (!path)
        return FAIL(error, "%s is missing from this installation of profrun", library);
    /* LD_PRELOAD cannot quote, so a link stands in for a path that would need it. */
    const char *link = engine_fixed_length_path(job, library);
    if (strpbrk(path, " :") && strpbrk(link, " :"))
        return FAIL(error, "%s cannot be preloaded: its path and TMPDIR both hold a space or a colon", path);
    if (strpbrk(path, " :") && symlink(path, link) != 0 && errno != EEXIST)
        return FAIL(error, "cannot make a link to %s: %s", path, strerror(errno));
    environment_preload(arena, environment, strpbrk(path, " :") ? link : path);
    return true;
}

bool engine_run(const Engine *engine, const Job *job, const Plan *plan, Measurement *measurement, Error *error)
{
    Job prepared = *job;
    *measurement = (Measurement){0};
    EACH (warning, plan->warnings)
        PUSH(job->arena, measurement->warnings, *warning);
    if (job->profile->fixed_random == YES &&
        !engine_preload(job, "libprofrun-random.so", &prepared.launch.environment, error))
        return false;
    if (!engine->run(&prepared, plan, measurement, error))
        return false;
    EACH (region, measurement->regions)
        if (region->tally.costs.events.count == 0)
            costs_init(&region->tally.costs, &plan->events);
    advise_after(job, measurement);
    return true;
}

void measurement_note_beginning(Measurement *measurement, const char *where, const char *why)
{
    if (measurement->began_at)
        return;
    measurement->began_at = where;
    measurement->began_because = why;
}

void measurement_release(Measurement *measurement)
{
    EACH (region, measurement->regions)
        tally_release(&region->tally);
}
