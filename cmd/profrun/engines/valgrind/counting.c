#include "engines/valgrind/counting.h"

#include "engines/advice.h"
#include "engines/markers.h"
#include "engines/valgrind/tool.h"
#include "launch/environment.h"

Counting counting_for(const Job *job)
{
    const Profile *profile = job->profile;
    Counting counting = {.uses_markers = markers_are_regions(job),
                         .follows_exec = tool_follows_exec(job),
                         .macros = program_macros(job->program),
                         .schedules_fairly = profile->reproducible == YES || job->tests};
    bool is_whole = job->targets->implicit && !counting.uses_markers;
    counting.may_meet_markers = is_whole && !counting.macros && profile->collect_atstart != NO &&
                                (counting.follows_exec || program_user_of(job->program, "dlopen"));
    if (profile->start == START_NO)
        counting.reason_to_wait = "instr-atstart is no";
    else if (profile->start == START_AUTO && is_whole && (counting.macros & MACRO_START))
        counting.reason_to_wait = "the program has CALLGRIND_START_INSTRUMENTATION";
    EACH (target, job->targets->regions)
        counting.schedules_fairly |= target_spans_threads(target);
    return counting;
}

Events counting_events(const Job *job)
{
    unsigned chosen = job->profile->events;
    return events_from(format(
        job->arena, "Ir%s%s%s%s%s", chosen & EVENT_CACHE ? " Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw" : "",
        chosen & EVENT_BRANCHES ? " Bc Bcm Bi Bim" : "", chosen & EVENT_BUS ? " Ge" : "",
        chosen & EVENT_SYSCALLS ? " sysCount sysTime" : "", profile_counts_heap(job->profile) ? " " HEAP_EVENTS : ""));
}

static bool mentions_any(Arena *arena, const Object *object, const char *spaced_names)
{
    Strings names = split(arena, spaced_names, ' ');
    EACH (name, names)
        if (object_mentions(object, *name))
            return true;
    return false;
}

bool is_python(const Object *object)
{
    SCRATCH(arena);
    return mentions_any(&arena, object, "Py_BytesMain Py_Main Py_Initialize Py_InitializeEx Py_InitializeFromConfig");
}

/* The variables are set only where they matter, since the size of the environment changes counts. */
Strings counting_variables(Arena *arena, const Job *job, const Object *object)
{
    Strings variables = {0};
    bool counts_others = false;
    EACH (target, job->targets->regions)
        counts_others |= target->region->threads != THREADS_OWN;
    /* A thread that spins while it waits would be counted. */
    if (counts_others && !strings_contain(job->profile->env, "OMP_WAIT_POLICY") &&
        mentions_any(arena, object, "GOMP_parallel __kmpc_fork_call"))
        PUSH(arena, variables, "OMP_WAIT_POLICY=passive");
    if (profile_counts_heap(job->profile) && !strings_contain(job->profile->env, "PYTHONMALLOC") && is_python(object))
        PUSH(arena, variables, "PYTHONMALLOC=malloc");
    return variables;
}

static void set_variables_of(Execution *execution, const Object *object)
{
    Arena *arena = execution->job->arena;
    Strings variables = counting_variables(arena, execution->job, object);
    EACH (variable, variables)
        if (!environment_get(execution->launch.environment, copy_bytes(arena, *variable, strcspn(*variable, "="))))
            execution_set_variable(execution, *variable);
}

void counting_set_variables(Execution *execution, const Object *interpreter)
{
    EACH (object, execution->job->program->objects)
        set_variables_of(execution, *object);
    if (interpreter)
        set_variables_of(execution, interpreter);
}

void counting_warn_of_macros(const Job *job, const Counting *counting, Caveats *caveats)
{
    Arena *arena = job->arena;
    const Profile *profile = job->profile;
    if (profile->start == START_AUTO && counting->reason_to_wait)
        WARN(arena, *caveats, NOTE_SETTING,
             "the program has CALLGRIND_START_INSTRUMENTATION, so only what follows that is measured; say which you "
             "want with `instr-atstart: no` or `yes`");
    else if (profile->start == START_AUTO && (counting->macros & (MACRO_START | MACRO_STOP | MACRO_ZERO)))
        WARN(arena, *caveats, NOTE_SETTING,
             "the program has CALLGRIND_* macros that switch instrumentation or zero the counts, which may remove work "
             "from the regions; say where to begin with `instr-atstart: yes` or `no`");
    if (profile->collect_atstart == UNSET && (counting->macros & MACRO_TOGGLE))
        WARN(arena, *caveats, NOTE_SETTING,
             "the program has CALLGRIND_TOGGLE_COLLECT, and collection starts on, so the code between two toggles is "
             "left out; for the opposite, set `collect-atstart: no`");
}

/* The macros are intended if a program uses them to mark its own work and no region is named, or if the user has set
 * `instr-atstart`. Otherwise they cut work out of the regions. */
static bool macros_cut_regions(const Job *job, const Counting *counting)
{
    return job->profile->start == START_AUTO &&
           (!counting->macros || !(job->targets->implicit || counting->uses_markers));
}

void counting_warn_of_stop(const Job *job, const Counting *counting, Measurement *measurement)
{
    if (macros_cut_regions(job, counting))
        WARN(job->arena, measurement->caveats, LOST_STRETCH,
             "the program switched instrumentation off with a CALLGRIND_* macro, so the regions lack what ran after "
             "that; say where to begin with `instr-atstart: yes` or `no`");
}

void counting_warn_of_zeroing(const Job *job, const Counting *counting, Measurement *measurement)
{
    if (macros_cut_regions(job, counting) && !job->targets->implicit)
        WARN(job->arena, measurement->caveats, LOST_STRETCH,
             "the program zeroed the counts with CALLGRIND_ZERO_STATS, so the regions lack what ran before that; if "
             "that is meant, say where to begin with `instr-atstart: yes` or `no`");
}

void counting_warn_of_interleaving(const Job *job, const char *region, Measurement *measurement)
{
    WARN_OF_REGION(job->arena, measurement->caveats, NOTE_INEXACT, region,
                   ": its `from` function was entered while the window was open, so windows interleave; they count as "
                   "one, and nothing is counted twice");
}

void counting_warn_of_overlap(const Job *job, const char *region, bool are_joined, Measurement *measurement)
{
    WARN_OF_REGION(job->arena, measurement->caveats, are_joined ? LOST_CALLS : NOTE_INEXACT, region,
                   ": its calls interleave, on several threads or with a signal handler's, so those that overlap make "
                   "one window; %s",
                   are_joined ? "they are kept or skipped together" : "nothing is counted twice");
}

void counting_warn_of_open_window(const Job *job, const Region *region, Measurement *measurement)
{
    if (region->to.count)
        WARN_OF_REGION(
            job->arena, measurement->caveats, NOTE_INEXACT, region->name.text,
            ": the window was still open when the program ended, since '%s' was not reached; the end closed it",
            region->to.items[0].text);
}

const char *counting_why_empty(const Job *job, const Counting *counting, const Target *target, Count calls_seen,
                               bool has_started)
{
    const Profile *profile = job->profile;
    if (calls_seen > 0 && calls_seen <= target->region->skip)
        return format(job->arena, "it had only %s, and `skip` is %lld", counted(job->arena, calls_seen, "call"),
                      (long long)target->region->skip);
    if (!has_started && counting->reason_to_wait && !counting->uses_markers)
        return "`instr-atstart` is no, and nothing started instrumentation: no CALLGRIND_START_INSTRUMENTATION ran, "
               "and no `profrun ctl start`";
    if (!has_started && profile->start == START_AT_FUNCTION)
        return format(job->arena, "instrumentation never began, because '%s' was never called",
                      profile->start_functions.items[0].text);
    if (profile->collect_atstart == NO && !counting->uses_markers)
        return "`collect-atstart` is no, and no CALLGRIND_TOGGLE_COLLECT switched collection on in it";
    if (target->kind != REGION_FUNCTIONS && target->kind != REGION_WINDOW)
        return "no counts were recorded for it";
    bool is_partial = profile->start == START_NO || profile->start == START_AT_FUNCTION;
    return format(job->arena, "%s%s", why_never_called(job->arena, target),
                  is_partial ? " while instrumentation was on" : "");
}

bool counting_answer_dump(Books *books, pid_t pid, const char *label, Error *answer)
{
    Strings files = {0};
    if (!books_label(books, pid, EVERY_THREAD, label, &files, answer))
        return false;
    error_set(answer, 0, "%s\n",
              files.count ? join(books->execution->job->arena, files, "\n")
                          : "nothing was measured since the last dump, so no file was written");
    return true;
}
