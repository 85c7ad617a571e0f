#include "engines/profgrind/planner.h"

#include "engines/advice.h"
#include "engines/keys.h"
#include "engines/markers.h"
#include "engines/profgrind/tool_file.h"
#include "engines/stack_switching.h"
#include "engines/valgrind/command.h"
#include "engines/valgrind/log.h"
#include "engines/valgrind/tool.h"

_Static_assert(2 * MAX_REGIONS + PROFRUN_MAX_MARKERS <= MAX_PLANNED_REGIONS, "the tool has room for every region");

static PlanRegionKind kind_of(const Target *target)
{
    static const PlanRegionKind kinds[] = {[REGION_PROGRAM] = KIND_PROGRAM,
                                           [REGION_FUNCTIONS] = KIND_CALLS,
                                           [REGION_WINDOW] = KIND_WINDOW,
                                           [REGION_MARKER] = KIND_MARKER,
                                           [REGION_TESTS] = KIND_TESTS};
    return target->kind == REGION_FUNCTIONS && target_spans_threads(target) ? KIND_ALL_THREADS : kinds[target->kind];
}

static void add_region(const Job *job, ProfgrindPlan *plan, const Target *target)
{
    const Region *region = target->region;
    bool counts_calls = target_counts_calls(target, job->profile),
         searches_children = job->targets->searches_children && !target->object;
    bool has_copies =
        target->member_spans.spans.count || (searches_children && (target->counts_copies || region->lines.count));
    bool has_both = has_copies && (searches_children ? region->functions.count : target->functions.count);
    bool has_within = target->within.count || (job->targets->searches_children && region->within.count);
    PlanRegion whole = {.kind = kind_of(target),
                        .has_within = has_within,
                        .takes_helpers = threads_of_region(job, region->name.text) == THREADS_AUTO,
                        .bars_reentry = target->kind == REGION_FUNCTIONS && !has_within && !target->whole_object};
    PlanRegion calls = whole;
    calls.skip = counts_calls ? (uint64_t)target->region->skip : 0;
    calls.count = counts_calls ? (uint64_t)target->region->count : 0;
    calls.keeps_calls_apart = counts_calls && (job->profile->separate & SEPARATE_CALLS);
    calls.keeps_only_totals = has_both && !calls.keeps_calls_apart;
    size_t real_calls = plan->regions.count + has_both;
    PUSH(job->arena, plan->regions, (ToolRegion){target, has_copies ? whole : calls, has_copies, real_calls, false});
    if (has_both)
        PUSH(job->arena, plan->regions,
             (ToolRegion){target, calls, .real_calls = real_calls, .is_of_real_calls = true});
}

static void add_regions(const Job *job, ProfgrindPlan *plan)
{
    const Counting *counting = &plan->counting;
    bool implicit = job->targets->implicit;
    EACH (target, job->targets->regions)
        if (!(implicit && counting->uses_markers))
            add_region(job, plan, target);
    for (int i = 0; implicit && (counting->uses_markers || counting->may_meet_markers) && i < PROFRUN_MAX_MARKERS;
         i++) {
        PlanRegion marker = {.kind = KIND_MARKER,
                             .marker = (uint8_t)i,
                             .takes_helpers = true,
                             .keeps_calls_apart = (job->profile->separate & SEPARATE_CALLS) != 0};
        PUSH(job->arena, plan->regions,
             (ToolRegion){AT(job->targets->regions, 0), marker, .real_calls = plan->regions.count});
    }
}

/* Only regions of calls allow a rest (see profgrind/rest.h), since the other kinds show the calls that are open above
 * them. Fibers forbid it too, since a fiber's regions depend on the code that made it. */
static bool may_rest(const Job *job, const ProfgrindPlan *plan)
{
    EACH (region, plan->regions)
        if (region->planned.kind != KIND_CALLS)
            return false;
    return job->profile->start != START_YES && !profile_counts_heap(job->profile) &&
           !find_stack_switching(job->program, false).object;
}

static PlanSettings settings_for(const Job *job, const ProfgrindPlan *plan)
{
    static const TestsThreads tests_threads[] = {[TEST_THREADS_ALL] = TESTS_OF_ALL_THREADS,
                                                 [TEST_THREADS_OWN] = TESTS_OF_OWN_THREADS,
                                                 [TEST_THREADS_SPAWNED] = TESTS_OF_SPAWNED_THREADS};
    const Profile *profile = job->profile;
    const Counting *counting = &plan->counting;
    bool has_helpers = false, are_whole = !counting->uses_markers;
    EACH (region, plan->regions)
        has_helpers |= region->planned.takes_helpers;
    EACH (target, job->targets->regions)
        are_whole &= target->kind == REGION_PROGRAM;
    return (PlanSettings){
        .region_count = plan->regions.count,
        .stack_depth = (uint64_t)MAX(profile->stacks, 0),
        .begins_started = !counting->reason_to_wait && profile->start != START_AT_FUNCTION,
        .begins_collecting = profile->collect_atstart != NO || counting->uses_markers,
        .starts_at_marker = counting->uses_markers && profile->start == START_NO,
        .may_rest = may_rest(job, plan),
        .keeps_threads_apart =
            (profile->separate & SEPARATE_THREADS) || counting->uses_markers || counting->may_meet_markers,
        .counts_system_calls = (profile->events & EVENT_SYSCALLS) != 0,
        .counts_heap = profile_counts_heap(profile),
        .has_helpers = has_helpers,
        .following = counting->follows_exec    ? FOLLOWS_ALL
                     : profile->children == NO ? FOLLOWS_NONE
                                               : FOLLOWS_THOSE_OF_REGIONS,
        .follows_own_exec = are_whole,
        .pins_machine = profile->reproducible == YES,
        .pins_hash_keys = profile->fixed_random != NO,
        .reports_inputs = profile->keeps_inputs,
        .tests_threads = job->tests ? tests_threads[job->tests->threads] : 0,
        .timing = job->tests ? job->tests->timing : TIMED_WHOLE,
        .warm_up = job->tests ? (uint64_t)job->tests->warm_up_laps : 0,
        .iterations = job->tests ? (uint64_t)job->tests->laps : 0,
    };
}

static Events events_for(const Job *job)
{
    if (job->profile->leads_with_heap != YES)
        return counting_events(job);
    return events_from(job->profile->events & EVENT_SYSCALLS ? HEAP_EVENTS " Ir sysCount sysTime" : HEAP_EVENTS " Ir");
}

static const char *describe(const Job *job, const ProfgrindPlan *plan)
{
    const char *beginning = plan->counting.reason_to_wait
                                ? format(job->arena, "on request (%s)", plan->counting.reason_to_wait)
                            : job->profile->start == START_AT_FUNCTION ? "at the function that instr-atstart names"
                                                                       : "at once";
    return format(job->arena, "profgrind; counting begins %s%s", beginning,
                  plan->settings.may_rest ? ", and instrumentation may be off while no region is open" : "");
}

bool profgrind_plan(const Job *job, Plan *common, Error *error)
{
    Arena *arena = job->arena;
    ProfgrindPlan *plan = common->detail = NEW(arena, ProfgrindPlan, 1);
    const char *lack = profgrind_lack(arena, job->profile, job->program);
    if (lack)
        return FAIL(error, "the profgrind engine cannot honour %s; only callgrind can", lack);
    if (!refuse_inner(job->profile, "profgrind", error) || !markers_check(job, error) ||
        !tool_plan(job, &plan->valgrind, common, error))
        return false;
    if (!(plan->tool = profgrind_file(arena, &plan->valgrind, job->program)))
        return FAIL(error, "%s", profgrind_absence(arena, &plan->valgrind));
    plan->counting = counting_for(job);
    add_regions(job, plan);
    plan->settings = settings_for(job, plan);
    counting_warn_of_macros(job, &plan->counting, &common->caveats);
    common->version = plan->valgrind.version;
    common->events = plan->events = events_for(job);
    common->description = describe(job, plan);
    return true;
}

Strings profgrind_command(const Job *job, const ProfgrindPlan *plan, const char *workspace)
{
    Arena *arena = job->arena;
    Strings command = command_begin(arena, &plan->valgrind, plan->tool);
    PUSH(arena, command, format(arena, "--log-fd=%d", log_descriptor()));
    PUSH(arena, command, format(arena, "--profgrind-out-file=%s/" COUNTS_FILE, replaced(arena, workspace, "%", "%%")));
    command_add_vgdb(arena, &command, &plan->valgrind, true, workspace);
    command_add_children(job, &command);
    command_add_if(arena, &command, plan->counting.schedules_fairly || plan->settings.has_helpers, "--fair-sched=yes");
    /* Without this, the code that the tool adds between a load-exclusive and its store-exclusive could make the store
     * fail, always or at random. */
    command_add_if(arena, &command, profgrind_is_for_aarch64(job->program), "--sim-hints=fallback-llsc");
    command_end(job, &command);
    if (job->tests && job->tests->any_filter)
        *AT(command, command.count - 1) = job->tests->any_filter;
    return command;
}
