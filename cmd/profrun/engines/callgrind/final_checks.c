#include "engines/callgrind/final_checks.h"

#include <sys/wait.h>

#include "base/files.h"
#include "engines/callgrind/collecting/accounts.h"

enum { MANY_CONTEXTS = 10000 };

static void warn_of_lost_counts(Session *session)
{
    Arena *arena = session->job->arena;
    Measurement *measurement = session->measurement;
    const Outcome *outcome = &measurement->outcome;
    bool was_saved = session->was_killed && session->plan->valgrind.vgdb;
    EACH_ROW (const LoggedProcess, process, session->processes) {
        bool is_main = process->pid == outcome->pid;
        bool was_killed =
            is_main ? WIFSIGNALED(outcome->status) && WTERMSIG(outcome->status) == SIGKILL : !process->at_exec;
        if (process->has_ended || measurement->stopped)
            continue;
        if (was_killed && !process->at_exec && process->is_counting && !was_saved && !session->tracees.is_finished)
            WARN(arena, measurement->warnings,
                 "process %lld was killed by SIGKILL, so its counts since its last dump are lost",
                 (long long)process->pid);
        else if (is_main && (!was_killed || process->at_exec))
            WARN(arena, measurement->warnings,
                 "the program replaced itself by exec, and what ran after that was not measured; %s",
                 session->plan->follows_exec ? "`children` skips it" : "set `children: yes` to follow it");
    }
}

/* A plug-in's function of the same name would flip the toggle back, inside the region. */
static void check_toggle(Session *session)
{
    Error ignored;
    SCRATCH(arena);
    const Target *target = session->plan->regions.items[0].target;
    EACH (path, session->loaded) {
        bool is_known = is_valgrind_object(*path);
        EACH (object, session->job->program->objects)
            is_known |= equal((*object)->path, *path);
        Object *object = is_known ? NULL : object_open(&arena, *path, &ignored);
        if (!object)
            continue;
        const char *namesake = entries_namesake((Objects){&object, 1, 1}, target->functions);
        object_close(object);
        if (namesake)
            WARN(session->job->arena, session->measurement->warnings,
                 "region '%s': %s, which the program loaded, also has a '%s'; if the region calls that one, its cost "
                 "is missing. Set `children: yes`, which makes profrun tell the two apart",
                 target->region->name.text, *path, namesake);
    }
}

bool final_checks(Session *session, Error *error)
{
    Arena *arena = session->job->arena;
    Measurement *measurement = session->measurement;
    const Outcome *outcome = &measurement->outcome;
    if (session->log.failure)
        return FAIL(error, "%s", session->log.failure);
    if (session->tracees.failure && !outcome->timed_out && !outcome->interrupted)
        return FAIL(error, "%s", session->tracees.failure);
    if (session->has_failed && strstr(session->failure.message, session->execution->workspace))
        return FAIL(error, "callgrind's output is cut short or damaged; is the disk under TMPDIR full?\n  %s",
                    session->failure.message);
    if (session->has_failed)
        return FAIL(error, "%s", session->failure.message);
    if (WIFEXITED(outcome->status) &&
        (!session->began || (session->plan->valgrind.vgdb && !session->tracees.any_attached)))
        return FAIL_WITH(
            error, WEXITSTATUS(outcome->status) >= STATUS_CANNOT_RUN ? WEXITSTATUS(outcome->status) : STATUS_FAILED,
            "valgrind could not start %s", session->job->program->name);

    EACH (warning, session->log.warnings)
        WARN(arena, measurement->warnings, "%s", *warning);
    warn_of_lost_counts(session);
    if (session->plan->splitter.max_chained_contexts > MANY_CONTEXTS)
        WARN(arena, measurement->warnings,
             "the regions' functions are reached by %s chains of callers, which makes the run slow; lower "
             "`entry-depth`, or measure one "
             "function at a time with -r",
             with_commas(arena, (int64_t)session->plan->splitter.max_chained_contexts));
    if (!session->plan->valgrind.vgdb && session->plan->separates_threads && session->processes.count > 1)
        WARN(arena, measurement->warnings,
             "without vgdb, a child that is forked while other threads run repeats their counts");
    if (session->markers.table && session->markers.table->calls_leaked &&
        (session->job->profile->events & EVENT_SYSCALLS))
        WARN(arena, measurement->warnings, "system calls made between the markers may be counted in them");
    check_toggle(session);
    if (!accounts_finish(&session->collector, error))
        return false;
    measurement_note_beginning(measurement, "never", "nothing that starts it was reached");
    return true;
}
