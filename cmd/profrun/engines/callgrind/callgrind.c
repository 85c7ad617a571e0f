#include "engines/callgrind/callgrind.h"

#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "engines/callgrind/command_line.h"
#include "engines/callgrind/final_checks.h"
#include "engines/callgrind/planner.h"
#include "engines/callgrind/steering.h"
#include "engines/callgrind/switching/early_stop.h"
#include "engines/valgrind/tool.h"
#include "launch/control.h"

enum { LAST_DUMP_DEADLINE = 30 };

static void check_counts(Session *session)
{
    if (session->tracees.is_finished || !collector_is_satisfied(&session->collector))
        return;
    early_stop_begin(&session->tracees);
    if (session->markers.table)
        session->markers.table->is_finished = true;
}

static bool serve(void *self)
{
    Session *session = self;
    Tracees *tracees = &session->tracees;
    supervisor_serve(&tracees->supervisor);
    log_drain(&session->log);
    session_follow_log(session);
    steering_answer_requests(session);
    check_counts(session);
    early_stop_poll(tracees);
    EACH (remote, tracees->supervisor.remotes) {
        LoggedProcess *process = table_put(session->job->arena, &session->processes, &(int64_t){(*remote)->pid});
        process->is_counting |= tracee_of(*remote)->is_on;
    }
    return !tracees->supervisor.failure && !session->measurement->stopped;
}

static bool has_finished(void *self)
{
    Session *session = self;
    log_drain(&session->log);
    session_follow_log(session);
    return session->measurement->is_switched_off || collector_is_satisfied(&session->collector);
}

static void dump_before_kill(void *self)
{
    Session *session = self;
    session->was_killed = true;
    if (!session->tracees.supervisor.failure && !session->measurement->stopped)
        tracees_steer(&session->tracees, 0, STEER_DUMP, clock_now() + LAST_DUMP_DEADLINE, NULL);
}

static void on_reaped(void *self, pid_t pid)
{
    Session *session = self;
    supervisor_has_relay(&session->tracees.supervisor, pid, true);
    session->has_main_ended |= pid == session->measurement->outcome.pid;
}

static void hand_over_log(void *self)
{
    const Session *session = self;
    log_hand_over(&session->log, session->plan->counting.follows_exec);
}

static ProcessRole role_of(void *self, pid_t pid)
{
    return tool_role_of(&((Session *)self)->tracees.supervisor, pid);
}

static bool open_markers(Session *session, Error *error)
{
    const Job *job = session->job;
    const CallgrindPlan *plan = session->plan;
    bool drives = plan->counting.uses_markers || plan->counting.may_meet_markers;
    if (!drives && !program_has_marker_library(job->program))
        return true;
    if (!markers_open(session->execution, drives ? PROFRUN_DRIVES_CALLGRIND : PROFRUN_DRIVES_DUMPS, &session->markers,
                      error))
        return false;
    ProfrunTable *table = session->markers.table;
    table->collects_at_start = !plan->counting.uses_markers;
    table->calls_leaked = plan->counting.uses_markers && plan->beginning == BEGIN_AT_ONCE;
    table->reports_every_call = job->profile->separate & SEPARATE_CALLS;
    EACH (region_plan, plan->regions)
        table->reports_every_call |= region_plan->counts_calls;
    return true;
}

static bool open_session(Session *session, Error *error)
{
    const Job *job = session->job;
    const char *workspace = session->execution->workspace;
    Tracees *tracees = &session->tracees;
    *tracees = (Tracees){.job = job,
                         .plan = session->plan,
                         .measurement = session->measurement,
                         .collector = &session->collector,
                         .supervisor = tool_supervisor(session->execution, &session->plan->valgrind, &session->log,
                                                       &tracee_handlers, tracees),
                         .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
    if (!log_open(&session->log, workspace, error) || !open_markers(session, error) ||
        (session->listener = control_listen(workspace, error)) < 0)
        return false;
    PUSH(job->arena, session->measurement->engine_files, copy(job->arena, session->log.kept_path));
    collector_init(&session->collector, session->execution, session->plan, &session->markers, session->measurement);
    return supervisor_open(&tracees->supervisor, error) &&
           supervisor_watch(&tracees->supervisor, tracees->timer, error) &&
           supervisor_watch(&tracees->supervisor, session->listener, error);
}

static void close_session(Session *session)
{
    supervisor_close(&session->tracees.supervisor);
    collector_release(&session->collector);
    markers_close(&session->markers);
    log_close(&session->log);

    close(session->tracees.timer);
    if (session->listener >= 0)
        close(session->listener);
}

/* `never_attached` says that vgdb failed while the program still waited before its first instruction. */
static bool run_once(Execution execution, CallgrindPlan *plan, Measurement *measurement, bool *never_attached,
                     Error *error)
{
    const Job *job = execution.job;
    Session session = {.execution = &execution,
                       .job = job,
                       .plan = plan,
                       .measurement = measurement,
                       .listener = -1,
                       .processes = TABLE(int64_t, LoggedProcess)};
    LoadedObjects loaded = loaded_open(job->program);
    plan->splitter.loaded = &loaded;
    bool ok = open_session(&session, error);
    if (ok) {
        if (plan->beginning == BEGIN_AT_ONCE)
            measurement_note_beginning(measurement, "the start", plan->beginning_reason);
        measurement->command = callgrind_command(job, plan, execution.workspace);
        Watcher watcher = {.self = &session,
                           .fd = session.tracees.supervisor.events,
                           .serve = serve,
                           .reaped = on_reaped,
                           .before_kill = dump_before_kill,
                           .role_of = role_of,
                           .ignores_stop = true,
                           .before_exec = hand_over_log,
                           .has_finished = has_finished};
        ok = launch_run(&execution.launch, measurement->command, &watcher, &measurement->outcome, error);
    }
    if (ok) {
        while (log_drain(&session.log))
            session_follow_log(&session);
        *never_attached = supervisor_never_attached(&session.tracees.supervisor);
        ok = final_checks(&session, error);
    }
    close_session(&session);
    loaded_close(&loaded);
    plan->splitter.loaded = NULL;
    return ok;
}

static bool run(Execution *execution, const Plan *common, Measurement *measurement, Error *error)
{
    const Job *job = execution->job;
    CallgrindPlan plan = *(const CallgrindPlan *)common->detail;
    bool never_attached = false;
    counting_set_variables(execution, NULL);
    if (run_once(*execution, &plan, measurement, &never_attached, error))
        return true;
    if (!never_attached)
        return false;
    plan.valgrind.vgdb = NULL;
    *measurement = (Measurement){.caveats = measurement->caveats};
    unlink(path_join(job->arena, execution->workspace, "control"));
    return callgrind_choose_beginning(job, &plan, error) &&
           run_once(*execution, &plan, measurement, &never_attached, error);
}

const Engine callgrind_engine = {"callgrind",        tool_needs,     callgrind_plan, run, .sees_addresses = true,
                                 .sees_tests = true, .slowdown = 150};
