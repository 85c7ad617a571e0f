#include "engines/profgrind/profgrind.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "engines/advice.h"
#include "engines/callgrind/planner.h"
#include "engines/profgrind/orders.h"
#include "engines/profgrind/unseen_heap.h"
#include "engines/valgrind/repetition.h"
#include "engines/valgrind/tool.h"
#include "launch/control.h"

typedef struct {
    Execution *execution;
    const ProfgrindPlan *plan;
    Measurement *measurement;
    Log log;
    Markers markers;
    LoadedObjects loaded;
    PlanFile plan_file;
    CountsReader reader;
    Orders orders;
    Supervisor supervisor;
    int listener;
} Session;

static bool serve(void *self)
{
    Session *session = self;
    orders_follow(&session->orders);
    orders_answer_requests(&session->orders, session->listener);
    return !session->reader.has_failed && !session->log.complaints.failure && !session->measurement->stopped;
}

static bool has_finished(void *self)
{
    const Session *session = self;
    bool have_their_counts = true;
    for (size_t i = 0; i < session->plan->regions.count; i++) {
        const PlanRegion *region = &session->plan->regions.items[i].planned;
        have_their_counts &=
            region->count && session->plan_file.board->numbered_calls[i] >= region->skip + region->count;
    }
    return have_their_counts || session->measurement->is_switched_off;
}

static double test_began(void *self)
{
    return ((const Session *)self)->reader.test_began;
}

static void save_before_kill(void *self)
{
    const Session *session = self;
    if (!session->reader.has_failed && !session->log.complaints.failure)
        orders_save_counts(&session->orders);
}

static void hand_over_log(void *self)
{
    const Session *session = self;
    log_hand_over(&session->log, false);
}

static ProcessRole role_of(void *self, pid_t pid)
{
    Session *session = self;
    const CountedProcess *process = table_get(&session->reader.processes, &(int64_t){pid});
    return process && process->is_guest ? PROCESS_OTHER : tool_role_of(&session->supervisor, pid);
}

/* The tool watches the marker library, so the library only has to pass on dumps. The two flags in the table are for a
 * stripped library, which the tool cannot watch. */
static bool open_markers(Session *session, Error *error)
{
    const Counting *counting = &session->plan->counting;
    if (!counting->uses_markers && !counting->may_meet_markers &&
        !program_has_marker_library(session->execution->job->program))
        return true;
    if (!markers_open(session->execution, PROFRUN_DRIVES_DUMPS, &session->markers, error))
        return false;
    session->markers.table->collects_at_start = session->markers.table->reports_every_call = true;
    return true;
}

static bool open_session(Session *session, Error *error)
{
    const Job *job = session->execution->job;
    const char *workspace = session->execution->workspace;
    session->loaded = loaded_open(job->program);
    session->plan_file = (PlanFile){session->execution, session->plan, &session->markers, .loaded = &session->loaded};
    session->orders = (Orders){&session->reader, &session->supervisor};
    session->supervisor = tool_supervisor(session->execution, &session->plan->valgrind, &session->log, NULL, NULL);
    if (!log_open(&session->log, workspace, error) || !open_markers(session, error) ||
        !plan_file_open(&session->plan_file, error) ||
        !counts_reader_open(&session->reader, &session->plan_file, session->measurement, error) ||
        (session->listener = control_listen(workspace, error)) < 0)
        return false;
    PUSH(job->arena, session->measurement->engine_files, copy(job->arena, session->log.kept_path));
    return supervisor_open(&session->supervisor, error) &&
           supervisor_watch(&session->supervisor, session->listener, error);
}

static void close_session(Session *session)
{
    if (session->reader.job)
        counts_reader_close(&session->reader);
    plan_file_close(&session->plan_file);
    loaded_close(&session->loaded);
    markers_close(&session->markers);
    log_close(&session->log);
    supervisor_close(&session->supervisor);
    if (session->listener >= 0)
        close(session->listener);
}

/* Only SIGKILL and exec end a process without its last entry. */
static bool check_endings(const Session *session, Error *error)
{
    const Job *job = session->execution->job;
    Measurement *measurement = session->measurement;
    int status = measurement->outcome.status;
    EACH_ROW (const CountedProcess, process, session->reader.processes) {
        bool is_main = process->pid == measurement->outcome.pid;
        if (process->is_at_exec && is_main)
            tool_warn_of_exec(job, measurement);
        if (!process->is_running || process->is_at_exec || (process->is_guest && !process->was_awaited))
            continue;
        if (is_main && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL))
            return FAIL(error, "profgrind's counts are cut short: the program ended before all of them were written");
        if (process->may_hold_counts)
            counts_reader_lose(&session->reader, process);
    }
    return true;
}

static void check_loaded_objects(const Session *session)
{
    SCRATCH(arena);
    const Job *job = session->execution->job;
    Strings paths = {0};
    EACH_ROW (const DescribedObject, described, session->plan_file.objects)
        if (described->has_run)
            PUSH(&arena, paths, described->path);
    EACH_ROW (const DescribedObject, described, session->plan_file.objects)
        for (size_t i = 0; described->has_run && described->object && i < job->targets->regions.count; i++)
            advise_on_other_copy(job, &job->targets->regions.items[i], described->object, paths, session->measurement);
}

static bool is_guest_starting(Session *session)
{
    EACH_ROW (const CountedProcess, process, session->reader.processes)
        if (process->is_guest && process->is_at_exec && kill((pid_t)process->pid, 0) == 0 &&
            tool_role_of(&session->supervisor, (pid_t)process->pid) == PROCESS_MEASURED)
            return true;
    return false;
}

/* A program that nobody waited for goes on unmeasured. One that is just starting still needs the workspace. */
static void dismiss_guests(Session *session)
{
    enum { PATIENCE_SECONDS = 5, TICK_MILLISECONDS = 10 };
    double deadline = clock_now() + PATIENCE_SECONDS;
    session->plan_file.board->is_over = true;
    for (orders_follow(&session->orders); is_guest_starting(session) && clock_now() < deadline;
         orders_follow(&session->orders))
        poll(NULL, 0, TICK_MILLISECONDS);
}

static bool conclude(Session *session, Error *error)
{
    const Job *job = session->execution->job;
    Measurement *measurement = session->measurement;
    dismiss_guests(session);
    if (session->log.complaints.failure)
        return FAIL(error, "%s", session->log.complaints.failure);
    if (session->reader.has_failed)
        return FAIL(error, "%s", session->reader.failure.message);
    if (!tool_check_start(job, &measurement->outcome, session->reader.processes.count > 0, true, error))
        return false;
    caveats_join(job->arena, &measurement->caveats, session->log.complaints.caveats);
    caveats_join(job->arena, &measurement->caveats, session->plan_file.caveats);
    check_loaded_objects(session);
    if (!check_endings(session, error) || !counts_reader_finish(&session->reader, error))
        return false;
    EACH (region, measurement->regions) {
        warn_of_repetition(job->arena, &session->loaded, region, &measurement->caveats);
        warn_of_inlined_allocator(job->arena, &session->loaded, region, &measurement->caveats);
    }
    measurement_note_beginning(measurement, "never", "nothing that starts it was reached");
    return true;
}

static bool run(Execution *execution, const Plan *plan, Measurement *measurement, Error *error)
{
    Session session = {.execution = execution, .plan = plan->detail, .measurement = measurement, .listener = -1};

    bool ok = open_session(&session, error);
    if (ok) {
        const Program *program = execution->job->program;
        counting_set_variables(execution,
                               program->executable ? NULL : plan_file_runner_of(&session.plan_file, program->path));
        measurement->command = profgrind_command(execution->job, session.plan, execution->workspace);
        Watcher watcher = {.self = &session,
                           .fd = session.supervisor.events,
                           .serve = serve,
                           .before_kill = save_before_kill,
                           .role_of = role_of,
                           .ignores_stop = true,
                           .before_exec = hand_over_log,
                           .has_finished = has_finished,
                           .restarted_at = test_began};
        ok = launch_run(&execution->launch, measurement->command, &watcher, &measurement->outcome, error) &&
             conclude(&session, error);
    }
    close_session(&session);
    return ok;
}

static Strings plain_command(const Job *job, const Plan *plan)
{
    return callgrind_plain_command(job, &((const ProfgrindPlan *)plan->detail)->valgrind);
}

const Engine profgrind_engine = {.name = "profgrind",
                                 .needs = tool_needs,
                                 .plan = profgrind_plan,
                                 .run = run,
                                 .sees_addresses = true,
                                 .sees_tests = true,
                                 .steers_tests = true,
                                 .slowdown = 40,
                                 .sees_fibers = true,
                                 .follows_work = true,
                                 .pins_machine = true,
                                 .knows_own_peak = true,
                                 .mixes_markers = true,
                                 .counts_as = "callgrind",
                                 .plain_command = plain_command};
