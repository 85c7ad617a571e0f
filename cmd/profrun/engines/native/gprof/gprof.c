#include "engines/native/gprof/gprof.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/files.h"
#include "engines/keys.h"
#include "engines/markers.h"
#include "engines/native/gprof/gmon.h"
#include "engines/native/native.h"
#include "symbols/demangle.h"
#include "symbols/line_table.h"

enum { MAX_GMON_SIZE = 1 << 30, MAX_ESTIMATE_DEPTH = 2000 };

static const char *needs(Arena *arena, const Program *program)
{
    const Object *executable = program->executable;
    (void)arena;
    if (!executable || !object_uses(executable, "__monstartup"))
        return "gcc, clang and GDC: -pg, to compile and to link; LDC has no gprof";
    return executable->is_stripped ? "its symbols: do not strip it" : NULL;
}

static bool plan(const Job *job, Plan *plan, Error *error)
{
    EACH (region, job->profile->regions) {
        if (region_kind(region) == REGION_FUNCTIONS || region->exclude.count)
            return FAIL_AT(
                error, region->name.place,
                "gprof cannot measure region '%s' by its functions; profgrind, callgrind, xray and uftrace can\n"
                "  with gprof, a region is the whole program or a marker",
                region->name.text);
        if (region > job->profile->regions.items)
            return FAIL_AT(error, region->name.place,
                           "gprof keeps one set of counts, so it measures one region in a run; choose it with -r");
    }
    if (!refuse_inner(job->profile, "gprof", error) ||
        !native_plan(job, "gprof", needs(job->arena, job->program), plan, error))
        return false;
    if (job->profile->stacks > 0)
        return FAIL(error, "the gprof engine cannot honour 'stacks'; profgrind, callgrind, xray and uftrace can");
    native_warn_of_libraries(job, plan, NULL, "gprof samples only the executable, so its time is missing");
    if (program_user_of(job->program, "pthread_create") || program_user_of(job->program, "GOMP_parallel"))
        WARN(job->arena, plan->caveats, NOTE_ENGINE,
             "the program uses threads: gprof loses some of their calls, and while a marker is open it counts every "
             "thread");
    plan->description = "the program's own gmon.out";
    return true;
}

typedef struct {
    uint64_t address;
    Site site;
} Known;

typedef struct {
    Arena arena;
    const Object *object;
    VECTOR(Symbol) symbols; /* by address */
    Table sites;            /* from a symbol's address */
    Costs *costs;
} Converter;

static int compare_symbols(const void *a, const void *b)
{
    return ORDER(((const Symbol *)a)->address, ((const Symbol *)b)->address);
}

/* A binary search, since libdwfl's dwfl_module_addrsym goes through all symbols for each address. */
static Site site_at(Converter *converter, uint64_t address)
{
    size_t low = 0, high = converter->symbols.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (converter->symbols.items[middle].address <= address)
            low = middle;
        else
            high = middle;
    }
    const Symbol *symbol = AT(converter->symbols, low);
    Known *known = table_put(&converter->arena, &converter->sites, &symbol->address);
    if (!known->site.file) {
        SourcePosition position = object_position_at(converter->object, symbol->address);
        FunctionKey key = {
            demangled_name(intern(symbol->name)), position.file, intern(converter->object->path), NULL, 0, NULL};
        known->site = (Site){position.file, 0, costs_add_function(converter->costs, &key), position.line, NULL};
    }
    return known->site;
}

typedef struct {
    Count calls, inclusive;
    enum { UNSEEN, OPEN, DONE } state;
    VECTOR(Call *) out;
} Estimate;

/* gmon.out has no stacks, so each call is taken to cost its function's average. A call that closes a cycle gets
 * nothing. */
static void estimate(const Costs *costs, Estimate *estimates, uint32_t function, int depth)
{
    Estimate *own = &estimates[function];
    own->state = OPEN;
    own->inclusive = costs_function(costs, function)->self[0];
    EACH (item, own->out) {
        Call *call = *item;
        const Estimate *callee = &estimates[call->key.callee];
        if (callee->state == UNSEEN && depth < MAX_ESTIMATE_DEPTH)
            estimate(costs, estimates, call->key.callee, depth + 1);
        if (callee->state == DONE && callee->calls > 0)
            call->inclusive[0] = (Count)((long double)callee->inclusive * call->count / callee->calls);
        own->inclusive += call->inclusive[0];
    }
    own->state = DONE;
}

static void estimate_inclusive(Arena *arena, Costs *costs)
{
    Estimate *estimates = NEW(arena, Estimate, costs->functions.count);
    EACH_ROW (Call, call, costs->calls)
        if (call->key.site.function != call->key.callee) {
            estimates[call->key.callee].calls += call->count;
            PUSH(arena, estimates[call->key.site.function].out, call);
        }
    for (uint32_t i = 0; i < costs->functions.count; i++)
        if (estimates[i].state == UNSEEN && estimates[i].calls == 0)
            estimate(costs, estimates, i, 0);
    /* The functions that remain are in cycles that nothing calls, or lie below MAX_ESTIMATE_DEPTH. */
    for (uint32_t i = 0; i < costs->functions.count; i++)
        if (estimates[i].state == UNSEEN)
            estimate(costs, estimates, i, 0);
}

static bool convert(const Job *job, const char *path, Costs *costs, Error *error)
{
    SCRATCH(arena);
    Text content;
    Gmon gmon;
    if (!read_file(&arena, path, MAX_GMON_SIZE, &content, error))
        return false;
    const char *problem = gmon_parse(&arena, content.data, content.length, &gmon);
    if (problem)
        return FAIL(error, "gmon.out cannot be read: %s", problem);
    const Object *object = job->program->executable;
    Converter converter = {.object = object, .sites = TABLE(uint64_t, Known), .costs = costs};
    EACH (symbol, object->functions)
        PUSH(&converter.arena, converter.symbols, *symbol);
    SORT(converter.symbols, compare_symbols);
    EACH (sample, gmon.samples) {
        Site site = site_at(&converter, sample->address);
        costs_add_self(costs, &site, &sample->nanoseconds);
    }
    EACH (arc, gmon.arcs) {
        Site callee = site_at(&converter, arc->to);
        costs_add_call(costs, &(CallKey){site_at(&converter, arc->from), 0, callee.function, callee.line}, arc->count,
                       &(Count){0});
    }
    estimate_inclusive(&converter.arena, costs);
    arena_release(&converter.arena);
    return true;
}

static bool collect(const Execution *execution, const Plan *plan, Result region, Measurement *measurement, Error *error)
{
    const Job *job = execution->job;
    Arena *arena = job->arena;
    const char *own = format(arena, "%s/gmon.%d", execution->workspace, measurement->outcome.pid),
               *kept = path_join(arena, execution->workspace, "gmon.out");
    bool was_written = rename(own, kept) == 0;
    if (program_user_of(job->program, "fork") || program_user_of(job->program, "daemon"))
        WARN(arena, measurement->caveats, NOTE_ENGINE,
             "the program can fork, and its children's work is lost: a child's gmon.out repeats its parent's counts, "
             "so it is not used");
    region.accuracy = "time is sampled every 10 ms, and inclusive time is estimated from call counts";
    costs_init(&region.tally.costs, &plan->events);
    measurement->lost_counts =
        !was_written && WIFSIGNALED(measurement->outcome.status) && WTERMSIG(measurement->outcome.status) == SIGKILL;
    if (!was_written)
        region.why_empty = "all counts were lost: gprof writes nothing after a signal, _exit or exec";
    else
        PUSH(arena, measurement->engine_files, kept);
    PUSH(arena, measurement->regions, region);
    Costs *costs = &measurement->regions.items[0].tally.costs;
    if (was_written && !convert(job, kept, costs, error))
        return false;
    if (!region.why_empty && costs->functions.count == 0)
        measurement->regions.items[0].why_empty =
            "it made no call that was compiled with -pg, and was too short for a sample";
    return true;
}

/* gmon.out has 32 bits for the number of calls from one place to one function. An overflow takes seconds of time in
 * mcount, which is in libc and so is not sampled unless the program is static. So much unsampled time is a sign that a
 * count may have wrapped. */
static void warn_of_wrapping(const Job *job, double processor_seconds, Measurement *measurement)
{
    static const double FASTEST_MCOUNT = 1e-9, WRAPPING_CALLS = 0x1p32;
    const Costs *costs = &measurement->regions.items[0].tally.costs;
    double own_seconds = 0;
    EACH_ROW (const Function, function, costs->functions)
        own_seconds += strstr(function->key.name, "mcount") ? 0 : 1e-9 * (double)function->self[0];
    if (costs->calls.count && own_seconds >= 1 && processor_seconds - own_seconds >= WRAPPING_CALLS * FASTEST_MCOUNT)
        WARN_OF_CAUSE(job->arena, measurement->caveats, NOTE_ENGINE, NULL, "wrap",
                      "the program spent %.0f s outside its own code, enough to count 4,294,967,296 calls, and gprof's "
                      "call counts wrap to 0 there; if one place may make so many, use a shorter run, or xray",
                      processor_seconds - own_seconds);
}

static double children_user_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)usage.ru_utime.tv_sec + 1e-6 * (double)usage.ru_utime.tv_usec;
}

static bool run(Execution *execution, const Plan *plan, Measurement *measurement, Error *error)
{
    const Job *job = execution->job;
    const char *prefix = execution_fixed_length_path(execution, "gmon");
    execution_set_variable(execution, format(job->arena, "GMON_OUT_PREFIX=%s", prefix));
    Markers markers = {0};
    double seconds_before = children_user_seconds();
    bool uses_markers = markers_are_regions(job);
    bool ok = markers_open(execution, uses_markers ? PROFRUN_DRIVES_GPROF : PROFRUN_DRIVES_NOTHING, &markers, error) &&
              native_launch(execution, plan->command, measurement, error);
    const Region *whole = job->targets->regions.items[0].region;
    Result region = {.name = whole->name.text, .optional = whole->optional == YES, .tally.calls = 1};
    if (ok && uses_markers) {
        MarkerRegions regions = markers_regions(job, &markers, measurement);
        region = regions.items[0].region;
        ok = regions.count == 1 ||
             FAIL(error, "the program has %zu markers, and gprof measures one in a run; choose it with -r, as in -r %s",
                  regions.count, region.name);
    }
    markers_close(&markers);
    if (!ok || !collect(execution, plan, region, measurement, error))
        return false;
    warn_of_wrapping(job, children_user_seconds() - seconds_before, measurement);
    return true;
}

const Engine gprof_engine = {"gprof", needs, plan, run, .sees_addresses = false};
