#include "engines/dhat/dhat.h"

#include "engines/dhat/collect.h"
#include "engines/dhat/planner.h"
#include "engines/valgrind/tool.h"

typedef struct {
    const Execution *execution;
    const DhatPlan *plan;
    Log log;
    LoadedObjects loaded;
    HeapProcesses processes;
    Probes probes;
    Supervisor supervisor;
} HeapSession;

static void follow_log(HeapSession *session)
{
    LogEvent event;
    while (log_next(&session->log, &event))
        if (event.kind == LOG_WAITING)
            supervisor_attach(&session->supervisor, event.pid);
        else
            heap_processes_follow(&session->processes, &event);
}

static bool serve(void *self)
{
    HeapSession *session = self;
    supervisor_serve(&session->supervisor);
    log_drain(&session->log);
    follow_log(session);
    return !session->supervisor.failure;
}

static void on_reaped(void *self, pid_t pid)
{
    supervisor_has_relay(&((HeapSession *)self)->supervisor, pid, true);
}

static ProcessRole role_of(void *self, pid_t pid)
{
    return tool_role_of(&((HeapSession *)self)->supervisor, pid);
}

static void hand_over_log(void *self)
{
    const HeapSession *session = self;
    log_hand_over(&session->log, session->plan->follows_exec);
}

static bool open_session(HeapSession *session, Error *error)
{
    const Job *job = session->execution->job;
    const char *workspace = session->execution->workspace;
    session->loaded = loaded_open(job->program);
    session->processes = heap_processes_open(job->arena, workspace, &session->loaded);
    session->probes = (Probes){.job = job, .loaded = &session->loaded, .can_see = session->plan->valgrind.vgdb != NULL};
    session->supervisor =
        tool_supervisor(session->execution, &session->plan->valgrind, &session->log, &probe_handlers, &session->probes);
    probes_open(&session->probes);
    return log_open(&session->log, workspace, error) && supervisor_open(&session->supervisor, error);
}

static void close_session(HeapSession *session)
{
    supervisor_close(&session->supervisor);
    probes_close(&session->probes);
    log_close(&session->log);
    loaded_close(&session->loaded);
}

static bool conclude(HeapSession *session, Measurement *measurement, Error *error)
{
    const Job *job = session->execution->job;
    const Outcome *outcome = &measurement->outcome;
    while (log_drain(&session->log))
        follow_log(session);
    if (session->log.complaints.failure)
        return FAIL(error, "%s", session->log.complaints.failure);
    if (session->supervisor.failure && !outcome->timed_out && !outcome->interrupted)
        return FAIL(error, "%s", session->supervisor.failure);
    caveats_join(job->arena, &measurement->caveats, session->log.complaints.caveats);
    return tool_check_start(job, outcome, session->processes.images.count > 0,
                            !session->supervisor.vgdb || session->supervisor.any_attached, error) &&
           dhat_collect(job, &session->processes, &session->probes, measurement, error);
}

/* `never_attached` says that vgdb failed while the program still waited before its first instruction. */
static bool run_once(const Execution *execution, const DhatPlan *plan, Measurement *measurement, bool *never_attached,
                     Error *error)
{
    const Job *job = execution->job;
    HeapSession session = {.execution = execution, .plan = plan};
    bool ok = open_session(&session, error);
    if (ok) {
        PUSH(job->arena, measurement->engine_files, copy(job->arena, session.log.kept_path));
        measurement->command = dhat_command(job, plan, execution->workspace);
        Watcher watcher = {.self = &session,
                           .fd = session.supervisor.events,
                           .serve = serve,
                           .reaped = on_reaped,
                           .role_of = role_of,
                           .ignores_stop = true,
                           .before_exec = hand_over_log};
        ok = launch_run(&execution->launch, measurement->command, &watcher, &measurement->outcome, error) &&
             conclude(&session, measurement, error);
        *never_attached = supervisor_never_attached(&session.supervisor);
    }
    close_session(&session);
    return ok;
}

static bool run(Execution *execution, const Plan *common, Measurement *measurement, Error *error)
{
    DhatPlan plan = *(const DhatPlan *)common->detail;
    bool never_attached = false;
    if (!execution_preload(execution, "libprofrun-dhat.so", error))
        return false;
    bool ok = run_once(execution, &plan, measurement, &never_attached, error);
    if (ok || !never_attached)
        return ok;
    plan.valgrind.vgdb = NULL;
    *measurement = (Measurement){.caveats = measurement->caveats};
    return run_once(execution, &plan, measurement, &never_attached, error);
}

const Engine dhat_engine = {"dhat", dhat_needs, dhat_plan, run, .sees_addresses = true};
