#include "engines/callgrind/session.h"

#include <unistd.h>

#include "base/files.h"
#include "engines/callgrind/collecting/accounts.h"
#include "engines/callgrind/switching/start_requests.h"

enum { MANY_SWITCHES = 200 };

static const char *dump_limit_remedy(const Session *session)
{
    const Profile *profile = session->job->profile;
    if (session->collector.markers_appeared && !(profile->separate & SEPARATE_CALLS) &&
        markers_count(&session->markers) > 1)
        return "each change from one marker to another takes one; measure one marker at a time with -r NAME";
    bool lacks_count = false;
    EACH (region_plan, session->plan->regions)
        lacks_count |= !region_plan->target->region->count;
    return lacks_count
               ? "each call or window takes one or two; set `count`, or choose a function that is called less often"
               : "each call or window takes one or two; raise the limit, or lower `skip` and `count`";
}

static void check_dump_limit(Session *session)
{
    const Job *job = session->job;
    if (session->collector.dumps <= job->profile->max_dumps || session->measurement->stopped)
        return;
    const char *remedy = dump_limit_remedy(session);
    session->measurement->stopped =
        format(job->arena, "the program was stopped after %s dumps, the limit of `max-dumps`: %s",
               with_commas(job->arena, job->profile->max_dumps), remedy);
}

static void take_dump(Session *session, LoggedProcess *process)
{
    SCRATCH(arena);
    DumpKind kind = DUMP_OTHER;
    pid_t pid = (pid_t)process->pid;
    /* The marker library counts calls until the program has ended, so the last few dumps are taken too. */
    bool takes = !session->has_failed && (!session->measurement->stopped || session->collector.markers_appeared),
         ok = true;
    EACH (name, process->files) {
        const char *path = path_join(&arena, session->execution->workspace, *name);
        ok = ok && (!takes ||
                    collector_take(&session->collector, pid, path, process->is_replaying, &kind, &session->failure));
        unlink(path);
    }
    process->files.count = 0;
    process->at_exec = kind == DUMP_AT_EXEC;
    process->has_ended = kind == DUMP_AT_END;
    if (ok && process->has_ended)
        ok = accounts_end_process(&session->collector, pid, &session->failure);
    session->has_failed |= !ok;
    check_dump_limit(session);
}

static void note_switch(Session *session, LoggedProcess *process, bool is_on)
{
    Arena *arena = session->job->arena;
    process->is_counting = true;
    if (is_on) {
        start_requests_confirm(&session->tracees);
        measurement_note_beginning(session->measurement,
                                   session->plan->counting.uses_markers ? "the first marker" : "the program's request",
                                   session->plan->beginning_reason);
    }
    if (!is_on)
        counting_warn_of_stop(session->job, &session->plan->counting, session->measurement);
    if (is_on && !session->plan->counting.uses_markers && session->plan->beginning == BEGIN_LATE)
        WARN(arena, session->measurement->caveats, NOTE_SETTING,
             "the program switched instrumentation on with a CALLGRIND_* macro; say where to begin with "
             "`instr-atstart: yes` or `no`");
    if (is_on || ++session->program_switches != MANY_SWITCHES)
        return;
    const char *warning = format(
        arena,
        "the program has switched instrumentation off and on hundreds of times, and each time valgrind translates it "
        "anew, which costs time and memory; use profrun_begin and profrun_end from libprofrun, or "
        "CALLGRIND_TOGGLE_COLLECT%s",
        session->job->profile->collect_atstart == NO ? "" : " with `collect-atstart: no`");
    session->execution->launch.say(format(arena, "warning: %s", warning));
    WARN(arena, session->measurement->caveats, NOTE_SETTING, "%s", warning);
}

void session_warn_of_unseen_exec(Session *session)
{
    const char *symbol = session->plan->crashing_symbol;
    Arena *arena = session->job->arena;
    WARN(
        arena, session->measurement->caveats, LOST_PROCESS,
        "a process replaced itself by exec, and its counts since its last dump are lost: %s",
        symbol
            ? format(
                  arena,
                  "callgrind cannot watch for exec in a program with the name '%s'; give that function an ASCII symbol",
                  symbol)
            : "it made the system call itself; call libc's execve instead");
}

static void follow(Session *session, const LogEvent *event)
{
    Arena *arena = session->job->arena;
    LoggedProcess *process = table_put(arena, &session->processes, &(int64_t){event->pid});
    switch (event->kind) {
    case LOG_BEGAN:
        session->began = true;
        if (process->is_counting && !process->at_exec && !process->has_ended && !session->tracees.is_finished)
            session_warn_of_unseen_exec(session);
        *process = (LoggedProcess){.pid = event->pid, .is_counting = session->plan->beginning == BEGIN_AT_ONCE};
        session->has_failed =
            session->has_failed || !accounts_close_windows(&session->collector, event->pid, &session->failure);
        break;
    case LOG_WAITING:
        process->has_ended = false;
        supervisor_attach(&session->tracees.supervisor, event->pid);
        break;
    case LOG_LOADED:
        strings_add_once(arena, &session->loaded, intern(event->text));
        break;
    case LOG_DUMPING:
        session->is_main_ending |=
            event->pid == session->measurement->outcome.pid && ends_with(event->text, " (Prg.Term.)...");
        break;
    case LOG_DUMP_FILE:
        PUSH(arena, process->files, copy(arena, event->text));
        break;
    case LOG_DUMPED:
        take_dump(session, process);
        break;
    case LOG_ZEROED:
        accounts_zero(&session->collector, event->pid, EVERY_THREAD);
        counting_warn_of_zeroing(session->job, &session->plan->counting, session->measurement);
        break;
    case LOG_SWITCHED_ON:
    case LOG_SWITCHED_OFF:
        note_switch(session, process, event->kind == LOG_SWITCHED_ON);
        break;
    case LOG_REPLAY_BEGAN:
    case LOG_REPLAY_ENDED:
        process->is_replaying = event->kind == LOG_REPLAY_BEGAN;
        break;
    case LOG_PLACED:
    case LOG_NOTE:
    case LOG_SUMMED:
        break;
    }
}

/* Splitting the last dump can take long. That is put off until the program has ended, so that a signal can interrupt
 * it. */
void session_follow_log(Session *session)
{
    LogEvent event;
    while ((!session->is_main_ending || session->has_main_ended) && log_next(&session->log, &event))
        follow(session, &event);
}
