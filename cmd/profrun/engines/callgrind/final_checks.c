#include "engines/callgrind/final_checks.h"

#include <sys/wait.h>

#include "engines/callgrind/collecting/accounts.h"
#include "engines/callgrind/collecting/tests.h"
#include "engines/callgrind/namesakes.h"
#include "engines/valgrind/repetition.h"
#include "engines/valgrind/tool.h"

static void warn_of_child(const Job *job, const Counting *counting, const char *region, bool is_whole,
                          Measurement *measurement)
{
    if (job->profile->children == NO || (is_whole && counting->follows_exec))
        return;
    WARN_OF_REGION(job->arena, measurement->caveats, LOST_PROGRAM, region,
                   " starts another program, whose work is not in it; %s",
                   is_whole     ? "set `children: yes` to count that, or `children: no` to leave it out"
                   : job->tests ? "set `children: no` if that is meant"
                   : counting->follows_exec
                       ? "measure that in a region of its own"
                       : "measure that in a region of its own, with `object`, or set `children: no` to leave it out");
}

enum { MANY_CONTEXTS = 10000 };

static void warn_of_lost_counts(Session *session)
{
    Arena *arena = session->job->arena;
    Measurement *measurement = session->measurement;
    const Outcome *outcome = &measurement->outcome;
    bool was_saved = session->was_killed && session->plan->valgrind.vgdb;
    EACH_ROW (const LoggedProcess, process, session->processes) {
        if (process->has_ended || measurement->stopped)
            continue;
        bool is_main = process->pid == outcome->pid;
        bool has_left =
            is_main && (process->at_exec || !WIFSIGNALED(outcome->status) || WTERMSIG(outcome->status) != SIGKILL);
        bool has_lost = !process->at_exec && process->is_counting && !was_saved && !session->tracees.is_finished;
        if (has_lost && has_left) {
            session_warn_of_unseen_exec(session);
        } else if (has_lost) {
            measurement->lost_counts = true;
            WARN_OF_CAUSE(arena, measurement->caveats, LOST_PROCESS, NULL, "SIGKILL",
                          "process %lld was killed by SIGKILL%s, so its counts since its last dump are lost",
                          (long long)process->pid,
                          is_main || session->plan->counting.follows_exec ? ""
                                                                          : ", or made the exec system call itself");
        }
        if (has_left)
            tool_warn_of_exec(session->job, measurement);
    }
}

static void warn_of_started_programs(const Session *session, const Result *region)
{
    const CallgrindPlan *plan = session->plan;
    const Targets *targets = session->job->targets;
    const Target *target = targets_find(targets, region->name);
    bool is_whole = !plan->counting.uses_markers && (targets->implicit ? !session->collector.markers_appeared
                                                                       : target && target->kind == REGION_PROGRAM);
    if (region->tally.starts_program)
        warn_of_child(session->job, &plan->counting, region->name, is_whole, session->measurement);
}

static void warn_of_settings(const Session *session)
{
    Arena *arena = session->job->arena;
    const CallgrindPlan *plan = session->plan;
    Caveats *caveats = &session->measurement->caveats;
    bool has_children = session->processes.count > 1;
    if (plan->splitter.max_chained_contexts > MANY_CONTEXTS)
        WARN(arena, *caveats, NOTE_SETTING,
             "the regions' functions are reached by %s chains of callers, which makes the run slow; lower "
             "`entry-depth`, or measure one function at a time%s",
             with_commas(arena, (int64_t)plan->splitter.max_chained_contexts),
             plan->regions.count > 1 ? " with -r" : "");
    if (!plan->valgrind.vgdb && plan->separates_threads && has_children)
        WARN(arena, *caveats, NOTE_ENGINE,
             "without vgdb, a child that is forked while other threads run repeats their counts");
    if (plan->crashing_symbol && has_children && (!plan->valgrind.vgdb || session->collector.markers_appeared))
        WARN(arena, *caveats, NOTE_ENGINE,
             "callgrind cannot watch for fork in a program with the name '%s', so a child's counts may be wrong; give "
             "that function an ASCII symbol",
             plan->crashing_symbol);
    if (session->markers.table && session->markers.table->calls_leaked &&
        (session->job->profile->events & EVENT_SYSCALLS))
        WARN(arena, *caveats, NOTE_ENGINE, "system calls made between the markers may be counted in them");
}

bool final_checks(Session *session, Error *error)
{
    Arena *arena = session->job->arena;
    Measurement *measurement = session->measurement;
    const Outcome *outcome = &measurement->outcome;
    if (session->log.complaints.failure)
        return FAIL(error, "%s", session->log.complaints.failure);
    if (session->tracees.supervisor.failure && !outcome->timed_out && !outcome->interrupted)
        return FAIL(error, "%s", session->tracees.supervisor.failure);
    if (session->has_failed)
        return FAIL(error, "%s", session->failure.message);
    if (!tool_check_start(session->job, outcome, session->began,
                          !session->plan->valgrind.vgdb || session->tracees.supervisor.any_attached, error))
        return false;

    caveats_join(arena, &measurement->caveats, session->log.complaints.caveats);
    warn_of_lost_counts(session);
    warn_of_settings(session);
    check_loaded_objects(session);
    if (!(session->job->tests ? tests_finish : accounts_finish)(&session->collector, error))
        return false;
    EACH (region, measurement->regions) {
        warn_of_started_programs(session, region);
        warn_of_repetition(arena, session->plan->splitter.loaded, region, &measurement->caveats);
    }
    measurement_note_beginning(measurement, "never", "nothing that starts it was reached");
    return true;
}
