#include "run/methods.h"

#include <strings.h>

#include "engines/advice.h"
#include "engines/valgrind/tool.h"
#include "launch/environment.h"

typedef struct {
    bool on_time, on_inner_calls;
} LimitedThings;

static void note_limits(Limits limits, LimitedThings *limited)
{
    EACH (limit, limits) {
        limited->on_inner_calls |= limit->kind == LIMIT_FUNCTION_CALLS;
        limited->on_time |=
            (limit->kind == LIMIT_TOTAL || limit->kind == LIMIT_PER_CALL) && strcasecmp(limit->name, "ns") == 0;
    }
}

/* Inner calls are left out unless something needs them. A user who measures a whole program wants to see where its time
 * goes, so they are kept there too, unless the time has a limit. */
void choose_inner(const Engine *engine, const Program *program, Profile *profile)
{
    if (profile->inner != UNSET || !engine->can_leave_out_inner || !engine->can_leave_out_inner(program))
        return;
    LimitedThings limited = {0};
    bool has_whole_program = profile->regions.count == 0 && !program_has_markers(program), has_whole_object = false;
    note_limits(profile->limits, &limited);
    EACH (region, profile->regions) {
        note_limits(region->limits, &limited);
        has_whole_program |= region_kind(region) == REGION_PROGRAM;
        has_whole_object |= region->object.text && !region->functions.count && !region->each.count;
    }
    if (!limited.on_inner_calls && !has_whole_object && profile->stacks <= 0 &&
        (limited.on_time || !has_whole_program)) {
        profile->inner = NO;
        profile->is_inner_implied = true;
    }
}

static const char *children_of(const Job *job, const Engine *engine, const Target *target)
{
    if (tool_follows_exec(job))
        return target && target->kind == REGION_PROGRAM ? COUNTED : FOLLOWED;
    return engine->follows_work && job->profile->children == UNSET ? AWAITED : LEFT_OUT;
}

static const char *inner_of(const Job *job, const Engine *engine)
{
    if (job->profile->inner != NO)
        return COUNTED;
    return engine->has_inner_hooks && engine->has_inner_hooks(job->program) ? HOOKED : LEFT_OUT;
}

Method method_of(const Job *job, const Engine *engine, const Events *events, const char *region)
{
    const Target *target = target_of_result(job, region);
    const char *pins = environment_pins(job->profile);
    const char *peak = engine->knows_own_peak || (target && target_is_whole(target)) ? OWN_PEAK : PROGRAMS_PEAK;
    Threads threads = threads_of_region(job, region);
    return (Method){{
        [METHOD_COPIES] = target && target->counts_copies ? COUNTED : LEFT_OUT,
        [METHOD_PINS] = pins ? pins : "none",
        [METHOD_THREADS] = threads == THREADS_ALL                            ? "all"
                           : threads == THREADS_AUTO && engine->follows_work ? "auto"
                                                                             : "own",
        [METHOD_CHILDREN] = children_of(job, engine, target),
        [METHOD_WARM_UP] =
            intern(format(job->arena, "%lld", job->tests ? (long long)MAX(job->profile->warm_up, 0) : 0)),
        [METHOD_PEAK] = events_find(events, "peak") >= 0 ? peak : NULL,
        [METHOD_INNER] = engine->can_leave_out_inner ? inner_of(job, engine) : NULL,
    }};
}
