#include "engines/advice.h"

#include "base/files.h"
#include "engines/markers.h"
#include "engines/stack_switching.h"
#include "symbols/demangle.h"

static const double NOTABLY_UNNAMED = 0.2;
/* Less would show as 0.00%. The total is exact in any case, and the summary still says that some was shared out. */
static const double NOTABLY_ESTIMATED = 0.00005;

static const char *stack_switch_advice(const Job *job)
{
    bool is_whole = !markers_are_regions(job);
    EACH (target, job->targets->regions)
        is_whole &= target->kind == REGION_PROGRAM && !target_excludes(target);
    return format(
        job->arena, "calls cannot be followed from one stack to another, so costs that span a switch may be wrong; %s",
        is_whole ? "trust only the total" : "measure the whole program, or a function that runs between two switches");
}

void advise_before(const Job *job, bool sees_fibers, Strings *warnings)
{
    Arena *arena = job->arena;
    StackSwitching switching = find_stack_switching(job->program, sees_fibers);
    if (switching.object)
        WARN(arena, *warnings, "%s uses %s; %s", path_base(switching.object->path), switching.means,
             stack_switch_advice(job));
    EACH (warning, job->targets->doubts.warnings)
        strings_add_once(arena, warnings, *warning);
    if (job->profile->fixed_random == YES)
        WARN(arena, *warnings,
             "`random: fixed` makes getrandom predictable, and with it any cryptography in the program");
    if (job->profile->fixed_random == YES && job->program->executable && !job->program->executable->interpreter)
        WARN(arena, *warnings, "`random: fixed` cannot reach %s, which is linked statically", job->program->name);
    EACH (limited, job->targets->limited)
        if (!limited->is_found)
            WARN(arena, *warnings,
                 "the limit on calls(%s) names no function that can be found before the run; unless the program loads "
                 "one of that name, the limit always holds",
                 limited->name);
    EACH (target, job->targets->regions)
        EACH (entry, target->functions)
            if (entry->ifunc && !strpbrk(target->region->functions.items[0].text, "*?"))
                WARN(arena, *warnings,
                     "region '%s': '%.*s' is an IFUNC, measured in its implementations; another function that shares "
                     "them is counted too",
                     target->region->name.text, (int)strcspn(entry->ifunc, "@"), entry->ifunc);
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
        /* With `object`, a second copy is left out on purpose, if the first is there too. */
        if (resolved && !has_role && !(resolved == target->object && strings_contain(loaded, resolved->path)))
            WARN(job->arena, measurement->warnings,
                 "region '%s': its names were looked up in %s, but the program loaded %s, whose functions the region "
                 "does not know; name that file in `object`, or make the program load the first",
                 target->region->name.text, resolved->path, object->path);
    }
}

const char *why_never_called(Arena *arena, const Target *target)
{
    if (target->whole_object)
        return format(arena, "nothing in %s was called", target->object->path);
    if (target->member_spans.hosts.count)
        return format(arena, "%s%s",
                      target->region->lines.count ? "those lines never ran"
                                                  : "its function was never called, and none of its inlined copies ran",
                      target->within.count ? " under its `within` function" : "");
    Strings names = {0};
    Entries entries = target->kind == REGION_WINDOW ? target->from : target->functions;
    EACH (entry, entries)
        if (names.count < 100)
            strings_add_once(arena, &names, format(arena, "'%s' in %s", entry->name, path_base(entry->object->path)));
    return format(arena, "%s %s never called%s", join_some(arena, names, 3), names.count == 1 ? "was" : "were",
                  target->within.count ? " under its `within` function" : "");
}

static void advise_on_unnamed(Arena *arena, const MeasuredRegion *region, Strings *warnings)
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
        /* The loader and libstdc++ allocate for themselves at start-up, and that can be most of a small program's heap.
         */
        if (!(costs->is_sparse && is_system_path(unnamed->object)) &&
            (double)unnamed->cost > NOTABLY_UNNAMED * (double)costs->totals[0])
            WARN(arena, *warnings,
                 "region '%s': %.0f%% of its cost is in functions without names; %s needs its debug symbols",
                 region->name, 100 * (double)unnamed->cost / (double)costs->totals[0], unnamed->object);
}

static bool hands_work_to_threads(const Costs *costs)
{
    EACH_ROW (const Function, function, costs->functions) {
        const char *name = function->key.name;
        if (equal(name, "pthread_create") || starts_with(name, "GOMP_parallel") || equal(name, "__kmpc_fork_call"))
            return true;
    }
    return false;
}

static void advise_on_threads(const Job *job, const MeasuredRegion *region, Strings *warnings)
{
    bool is_marker = job->targets->implicit && program_has_markers(job->program);
    bool has_all = job->tests ? job->tests->threads != TEST_THREADS_OWN : job->targets->implicit && !is_marker;
    const Target *target = job->targets->implicit || job->tests ? NULL : targets_find(job->targets, region->name);
    if (target) {
        is_marker = target->kind == REGION_MARKER;
        has_all = !is_marker && (target->kind != REGION_FUNCTIONS || target->region->all_threads == YES);
    }
    /* What is shared out by proportion may have run outside the region. */
    if (!has_all && hands_work_to_threads(&region->tally.costs))
        WARN(job->arena, *warnings, "region '%s' %s an OpenMP parallel section, and their work is missing; %s",
             region->name, region->tally.estimated ? "may start threads or enter" : "starts threads or enters",
             region->tally.costs.is_sparse ? "add the function that they run to its `functions`"
             : job->tests
                 ? "they count only in a test that has a process to itself, and that the suite begins on one thread"
             : is_marker ? "mark it on those threads too, or use a function region with `threads: all`"
                         : "add `threads: all` to count it");
}

static void advise_on_stacks(const Job *job, bool sees_fibers, const MeasuredRegion *region, Strings *warnings)
{
    if (find_stack_switching(job->program, sees_fibers).object)
        return;
    const char *means = stack_switching_in(&region->tally.costs, sees_fibers);
    if (means)
        WARN(job->arena, *warnings, "region '%s' uses %s; %s", region->name, means, stack_switch_advice(job));
    else if (region->tally.was_entered_midway)
        WARN(job->arena, *warnings,
             "region '%s': its function was also entered in the middle, as after a switch of stacks; %s", region->name,
             stack_switch_advice(job));
}

/* A region's callers are in its costs, with none of their own. */
static Entries those_that_opened(Arena *arena, const Costs *costs, Entries entries)
{
    Table openers = TABLE(FunctionKey, FunctionKey);
    /* In a heap profile, most functions inside have no cost of their own either. */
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

static void advise_on_ambiguity(const Job *job, const MeasuredRegion *region, Strings *warnings)
{
    SCRATCH(scratch);
    EACH (ambiguity, job->targets->doubts.of_members) {
        if (!equal(ambiguity->region, region->name))
            continue;
        Entries openers = those_that_opened(&scratch, &region->tally.costs, ambiguity->foreign);
        if (openers.count)
            PUSH(job->arena, *warnings, ambiguity_warning(job->arena, ambiguity, openers));
    }
}

static bool has_parts_of_functions(const Job *job, const MeasuredRegion *region)
{
    const Target *target = targets_find(job->targets, region->name);
    return target && (target->member_spans.hosts.count || target->excluded_spans.hosts.count);
}

void advise_after(const Job *job, bool sees_fibers, Measurement *measurement)
{
    Arena *arena = job->arena;
    EACH (region, measurement->regions) {
        if (region->why_empty && measurement->lost_counts)
            region->why_empty = "any counts that it had were lost to SIGKILL";
        const Tally *tally = &region->tally;
        advise_on_unnamed(arena, region, &measurement->warnings);
        advise_on_threads(job, region, &measurement->warnings);
        advise_on_stacks(job, sees_fibers, region, &measurement->warnings);
        advise_on_ambiguity(job, region, &measurement->warnings);
        bool has_parts = has_parts_of_functions(job, region);
        if (tally->is_upper_bound && has_parts)
            WARN(arena, measurement->warnings,
                 "region '%s': its total is only an upper bound, because a function that holds its lines or inlined "
                 "copies is reached both from inside it and from outside, and callgrind sums the two; %s",
                 region->name, "make that code a function that is marked noinline, or use markers");
        else if (tally->is_upper_bound)
            WARN(arena, measurement->warnings,
                 "region '%s': its total is only an upper bound, because a chain of callers was too short to show "
                 "whether a call was nested in the region; raise `entry-depth` and `stacks`",
                 region->name);
        bool is_alone = job->targets->regions.count == 1;
        /* Deeper stacks cannot tell two calls of one function apart, so with parts there is nothing to advise. */
        if ((double)tally->estimated > NOTABLY_ESTIMATED * (double)tally->costs.totals[0] && !has_parts)
            WARN(arena, measurement->warnings,
                 "region '%s': %s %s (%.3f%%) of it was shared out among its functions by proportion; use deeper "
                 "`stacks`%s",
                 region->name, with_commas(arena, tally->estimated), tally->costs.events.names[0],
                 100 * (double)tally->estimated / (double)tally->costs.totals[0],
                 is_alone ? "" : format(arena, ", or `-r %s` if it is one function", region->name));
        if (tally->ran_uncalled)
            WARN(arena, measurement->warnings,
                 "region '%s' also ran with no call to count: as a signal handler, or since before instrumentation "
                 "began",
                 region->name);
    }
}
