#include "engines/advice.h"

#include "base/files.h"
#include "engines/markers.h"
#include "engines/stack_switching.h"
#include "launch/environment.h"
#include "symbols/demangle.h"

static const double NOTABLY_UNNAMED = 0.2;
/* A smaller share would show as 0.00%. The total is exact in any case, and the summary still says that some of it was
 * shared out by proportion. */
static const double NOTABLY_ESTIMATED = 0.00005;

/* Doubtful work below this share cannot move a limit of 1%. The minimum in instructions ignores a thread that only
 * wakes and sleeps again. */
static const double NOTABLE_DOUBT = 0.01;
enum { MIN_NOTABLE_DOUBT = 2000 };

static bool are_whole(const Job *job)
{
    bool is_whole = !markers_are_regions(job);
    EACH (target, job->targets->regions)
        is_whole &= target_is_whole(target);
    return is_whole;
}

static const char *stack_switch_advice(const Job *job)
{
    return format(job->arena,
                  "calls cannot be followed from one stack to another, so costs that span a switch may be wrong; %s",
                  are_whole(job) ? "trust only the total"
                                 : "measure the whole program, or a function that runs between two switches");
}

void advise_before(const Job *job, const Engine *engine, Caveats *caveats)
{
    Arena *arena = job->arena;
    StackSwitching switching = find_stack_switching(job->program, engine->sees_fibers);
    if (switching.object)
        WARN(arena, *caveats, NOTE_ENGINE, "%s uses %s; %s", path_base(switching.object->path), switching.means,
             stack_switch_advice(job));
    caveats_join(arena, caveats, job->targets->doubts.caveats);
    if (job->profile->fixed_random == YES)
        WARN(arena, *caveats, NOTE_SETTING,
             "`random: fixed` makes getrandom predictable, and with it any cryptography in the program");
    if (job->profile->fixed_random == YES && job->program->executable && !job->program->executable->interpreter)
        WARN(arena, *caveats, NOTE_SETTING, "`random: fixed` cannot reach %s, which is linked statically",
             job->program->name);
    EACH (limited, job->targets->limited)
        if (!limited->is_found)
            WARN(arena, *caveats, NOTE_NAME,
                 "the limit on calls(%s) names no function that can be found before the run; unless the program loads "
                 "one of that name, the limit always holds",
                 limited->name);
    EACH (target, job->targets->regions)
        EACH (entry, target->functions)
            if (entry->ifunc && !strpbrk(target->region->functions.items[0].text, "*?"))
                WARN_OF_REGION(arena, *caveats, NOTE_NAME, target->region->name.text,
                               ": '%.*s' is an IFUNC, measured in its implementations; another function that shares "
                               "them is counted too",
                               (int)strcspn(entry->ifunc, "@"), entry->ifunc);
}

static bool is_copy(const Object *a, const Object *b)
{
    return a != b && !a->is_executable && !b->is_executable &&
           (a->soname && b->soname ? equal(a->soname, b->soname) : equal(path_base(a->path), path_base(b->path)));
}

void advise_on_other_copy(const Job *job, const Target *target, const Object *object, Strings loaded,
                          Measurement *measurement)
{
    for (size_t i = 0; i < TARGET_GROUPS; i++) {
        const Object *resolved = NULL;
        bool has_role = false;
        EACH (entry, target_group(target, i)) {
            resolved = is_copy(entry->object, object) ? entry->object : resolved;
            has_role |= entry->object == object;
        }
        /* If `object` in the profile names one copy, and that copy was loaded too, the other is left out on purpose. */
        if (resolved && !has_role && !(resolved == target->object && strings_contain(loaded, resolved->path)))
            WARN_OF_REGION(job->arena, measurement->caveats, LOST_CALLS, target->region->name.text,
                           ": its names were looked up in %s, but the program loaded %s, whose functions the region "
                           "does not know; name that file in `object`, or make the program load the first",
                           resolved->path, object->path);
    }
}

const char *why_never_called(Arena *arena, const Target *target)
{
    const char *where = format(arena, "%s%s", target->within.count ? " under its `within` function" : "",
                               target->region->exclude.count ? ", unless inside what it excludes" : "");
    if (target->whole_object)
        return format(arena, "nothing in %s was called", target->object->path);
    if (target->member_spans.hosts.count)
        return format(arena, "%s%s",
                      target->region->lines.count ? "those lines never ran"
                                                  : "its function was never called, and none of its inlined copies ran",
                      where);
    Strings names = {0};
    Entries entries = target->kind == REGION_WINDOW ? target->from : target->functions;
    if (entries.count == 0)
        return target->region->lines.count ? "those lines never ran" : "no program that ran called its function";
    EACH (entry, entries)
        if (names.count < 100)
            strings_add_once(arena, &names, format(arena, "'%s' in %s", entry->name, path_base(entry->object->path)));
    return format(arena, "%s %s never called%s", join_some(arena, names, 3), names.count == 1 ? "was" : "were", where);
}

static void advise_on_unnamed(Arena *arena, const Result *region, Caveats *caveats)
{
    typedef struct {
        Name object;
        Count cost;
    } Unnamed;
    const Costs *costs = &region->tally.costs;
    Table objects = TABLE(Name, Unnamed);
    EACH_ROW (const Function, function, costs->functions)
        if (is_unnamed(function->key.name) && !equal(function->key.object, "???"))
            ((Unnamed *)table_put(arena, &objects, &function->key.object))->cost += function->self[0];
    EACH_ROW (const Unnamed, unnamed, objects)
        /* The loader and libstdc++ allocate for themselves at start-up, which can be most of a small program's heap. */
        if (!(costs->is_sparse && is_system_path(unnamed->object)) &&
            (double)unnamed->cost > NOTABLY_UNNAMED * (double)costs->totals[0])
            WARN_OF_CAUSE(arena, *caveats, NOTE_DEBUG_INFO, region->name, unnamed->object,
                          ": %.0f%% of its cost is in functions without names; %s needs its debug symbols",
                          100 * (double)unnamed->cost / (double)costs->totals[0], unnamed->object);
}

static bool hands_work_to_threads(const Job *job, const Costs *costs)
{
    bool has_team = !equal_or_null(environment_get(job->program->environment, "OMP_NUM_THREADS"), "1");

    EACH_ROW (const Function, function, costs->functions) {
        const char *name = function->key.name;
        if (equal(name, "pthread_create") ||
            (has_team && (starts_with(name, "GOMP_parallel") || equal(name, "__kmpc_fork_call"))))
            return true;
    }
    return false;
}

Threads threads_of_region(const Job *job, const char *region)
{
    if (job->tests && !target_of_result(job, region))
        return job->tests->threads == TEST_THREADS_OWN ? THREADS_AUTO : THREADS_ALL;
    if (job->targets->implicit)
        return program_has_markers(job->program) || !equal(region, job->profile->name) ? THREADS_AUTO : THREADS_ALL;
    const Target *target = targets_find(job->targets, region);
    return target->kind == REGION_PROGRAM || target_spans_threads(target) ? THREADS_ALL : target->region->threads;
}

static const char *threads_remedy(const Job *job, const Result *region)
{
    if (job->tests)
        return "all threads count in a test that has a process to itself, and that the suite begins on one thread";
    const Target *target = job->targets->implicit ? NULL : targets_find(job->targets, region->name);
    bool can_take_all =
        target && target->kind != REGION_MARKER && !target->region->within.count && !target->region->lines.count;
    return format(job->arena, "%s, or say `threads: own` to leave it out",
                  events_find(&region->events, "Ir") < 0 && region->tally.costs.is_sparse
                      ? "add the function that they run to its `functions`"
                  : can_take_all ? "add `threads: all` to count it"
                                 : "use a plain function region with `threads: all`");
}

static void advise_on_threads(const Job *job, const Result *region, Caveats *caveats)
{
    if (!hands_work_to_threads(job, &region->tally.costs))
        return;
    /* If some cost was shared out by proportion, the call that starts threads may have been outside the region. */
    bool is_certain = !region->tally.estimated;
    WARN_OF_REGION(job->arena, *caveats, is_certain ? LOST_THREADS : NOTE_INEXACT, region->name,
                   " %s an OpenMP parallel section, and their work is missing; %s",
                   is_certain ? "starts threads or enters" : "may start threads or enter", threads_remedy(job, region));
}

static void advise_on_doubt(const Job *job, const Result *region, Caveats *caveats)
{
    Arena *arena = job->arena;
    Count total = region->totals[events_find(&region->events, "Ir")], doubtful = region->tally.elsewhere.doubtful;
    if (doubtful > MIN_NOTABLE_DOUBT && (double)doubtful > NOTABLE_DOUBT * (double)total)
        WARN_OF_CAUSE(arena, *caveats, LOST_THREADS, region->name, "doubt",
                      " has %s Ir, or %s with work that other threads did meanwhile; profrun cannot tell whether that "
                      "work was done for the region; %s",
                      with_commas(arena, total), with_commas(arena, count_sum(total, doubtful)),
                      threads_remedy(job, region));
    else if ((double)region->tally.elsewhere.spun > NOTABLE_DOUBT * (double)total)
        WARN_OF_CAUSE(arena, *caveats, LOST_THREADS, region->name, "spinning",
                      " spins until another thread is done, so up to %s of its %s Ir depend on how threads take "
                      "turns; make it block, or choose its `threads`",
                      with_commas(arena, MIN(region->tally.elsewhere.spun, total)), with_commas(arena, total));
}

/* advise_before has already warned if the program is known to switch stacks. The total of a whole program is right even
 * then, so for such a region this is only a note. */
static void advise_on_stacks(const Job *job, bool sees_fibers, const Result *region, Caveats *caveats)
{
    bool was_said = find_stack_switching(job->program, sees_fibers).object != NULL;
    const Target *target = targets_find(job->targets, region->name);
    bool is_whole = job->targets->implicit ? are_whole(job) : target && target_is_whole(target);
    const char *means = stack_switching_in(&region->tally.costs, sees_fibers);
    if (means && !(is_whole && was_said))
        WARN_OF_REGION(job->arena, *caveats, is_whole ? NOTE_ENGINE : LOST_CALLS, region->name, " uses %s; %s", means,
                       stack_switch_advice(job));
    else if (region->tally.was_entered_midway && !was_said)
        WARN_OF_REGION(job->arena, *caveats, LOST_CALLS, region->name,
                       ": its function was also entered in the middle, as after a switch of stacks; %s",
                       stack_switch_advice(job));
}

/* Returns the entries that were called from outside the region. The outside callers are in the region's costs, and are
 * recognised by having no self cost. */
static Entries those_that_opened(Arena *arena, const Costs *costs, Entries entries)
{
    Table openers = TABLE(FunctionKey, FunctionKey);
    /* In a heap profile, most functions inside have no self cost either, but unlike outside callers they have a
     * caller. */
    bool *is_inside = NEW(arena, bool, costs->functions.count);
    EACH_ROW (const Call, call, costs->calls)
        is_inside[call->key.callee] = true;
    bool is_of_heap = costs->is_sparse;
    EACH_ROW (const Call, call, costs->calls) {
        const FunctionKey *callee = &costs_function(costs, call->key.callee)->key;
        if (costs_function(costs, call->key.site.function)->self[0] == 0 &&
            !(is_of_heap && is_inside[call->key.site.function]))
            table_add(arena, &openers, &(FunctionKey){callee->name, .object = callee->object});
    }
    Entries found = {0};
    EACH (entry, entries) {
        bool has_opened = false;
        EACH (symbol, entry->symbols)
            has_opened |= table_get(&openers, &(FunctionKey){demangled_name(intern(*symbol)),
                                                             .object = intern(entry->object->path)}) != NULL;
        if (has_opened)
            PUSH(arena, found, *entry);
    }
    return found;
}

static void advise_on_ambiguity(const Job *job, const Result *region, Caveats *caveats)
{
    SCRATCH(scratch);
    EACH (ambiguity, job->targets->doubts.of_members) {
        if (!equal(ambiguity->use.region, region->name))
            continue;
        Entries openers = those_that_opened(&scratch, &region->tally.costs, ambiguity->foreign);
        if (openers.count)
            doubt_ambiguity(job->arena, ambiguity, openers, caveats);
    }
}

static bool has_fragments_of_functions(const Job *job, const Result *region)
{
    const Target *target = targets_find(job->targets, region->name);
    return target && (target->member_spans.hosts.count || target->excluded_spans.hosts.count);
}

void advise_after(const Job *job, const Engine *engine, Measurement *measurement)
{
    Arena *arena = job->arena;
    EACH (region, measurement->regions) {
        if (region->why_empty && measurement->lost_counts)
            region->why_empty = "any counts that it had were lost to SIGKILL";
        const Tally *tally = &region->tally;
        advise_on_unnamed(arena, region, &measurement->caveats);
        if (threads_of_region(job, result_own_name(region)) == THREADS_AUTO)
            (engine->follows_work ? advise_on_doubt : advise_on_threads)(job, region, &measurement->caveats);
        advise_on_stacks(job, engine->sees_fibers, region, &measurement->caveats);
        advise_on_ambiguity(job, region, &measurement->caveats);
        bool has_fragments = has_fragments_of_functions(job, region);
        if (tally->is_upper_bound && has_fragments)
            WARN_OF_REGION(arena, measurement->caveats, LOST_BOUNDARY, region->name,
                           ": its total is only an upper bound, because a function that holds its lines or inlined "
                           "copies is reached both from inside it and from outside, and callgrind sums the two; %s",
                           "make that code a function that is marked noinline, or use markers");
        else if (tally->is_upper_bound)
            WARN_OF_REGION(arena, measurement->caveats, LOST_BOUNDARY, region->name,
                           ": its total is only an upper bound, because a chain of callers was too short to show "
                           "whether a call was nested in the region; raise `entry-depth` and `stacks`");
        bool is_alone = job->targets->regions.count == 1;
        /* Deeper stacks cannot tell two calls from one function apart, so they do not help a region with fragments. */
        if ((double)tally->estimated > NOTABLY_ESTIMATED * (double)tally->costs.totals[0] && !has_fragments)
            WARN_OF_CAUSE(
                arena, measurement->caveats, NOTE_INEXACT, region->name, "shared out",
                ": %s %s (%.3f%%) of it was shared out among its functions by proportion; use deeper `stacks`%s",
                with_commas(arena, tally->estimated), tally->costs.events.names[0],
                100 * (double)tally->estimated / (double)tally->costs.totals[0],
                is_alone ? "" : format(arena, ", or `-r %s` if it is one function", region->name));
        if (tally->ran_uncalled)
            WARN_OF_REGION(
                arena, measurement->caveats, NOTE_INEXACT, region->name,
                " also ran with no call to count: as a signal handler, or since before instrumentation began");
    }
}
