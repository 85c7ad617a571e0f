#include "engines/callgrind/session.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "engines/callgrind/idle_stop.h"
#include "engines/callgrind/start_requests.h"
#include "launch/control.h"

enum { MANY_SWITCHES = 200, LAST_DUMP_DEADLINE = 30 };

static void check_dump_limit(Session *session)
{
    const Job *job = session->job;
    if (session->collector.dumps <= job->profile->max_dumps || session->measurement->stopped)
        return;
    const char *remedy =
        session->collector.markers_appeared && !(job->profile->separate & SEPARATE_CALLS)
            ? "each change from one marker to another takes one; measure one marker at a time with -r NAME"
            : "each call or window takes one or two; set `count`, or choose a function that is called less often";
    session->measurement->stopped =
        format(job->arena, "the program was stopped after %s dumps, the limit of `max-dumps`: %s",
               with_commas(job->arena, job->profile->max_dumps), remedy);
}

static void take_dump(Session *session, Progress *progress)
{
    SCRATCH(arena);
    DumpKind kind = DUMP_OTHER;
    pid_t pid = (pid_t)progress->pid;
    bool takes = !session->has_failed && !session->measurement->stopped, ok = true;
    EACH (name, progress->files) {
        const char *path = path_join(&arena, session->job->workspace, *name);
        ok = ok && (!takes ||
                    collector_take(&session->collector, pid, path, progress->is_replaying, &kind, &session->failure));
        unlink(path);
    }
    progress->files.count = 0;
    progress->at_exec = kind == DUMP_AT_EXEC;
    progress->has_ended = kind == DUMP_AT_END;
    if (ok && progress->has_ended)
        ok = accounts_end_process(&session->collector, pid, &session->failure);
    session->has_failed |= !ok;
    check_dump_limit(session);
}

static void note_switch(Session *session, Progress *progress, bool is_on)
{
    Arena *arena = session->job->arena;
    progress->is_counting = true;
    if (is_on) {
        start_requests_confirm(&session->images);
        measurement_note_beginning(session->measurement,
                                   session->method->uses_markers ? "the first marker" : "the program's request",
                                   session->method->beginning_reason);
    }
    if (!is_on && !session->method->macros && session->job->profile->start == START_AUTO)
        WARN(arena, session->measurement->warnings,
             "the program switched instrumentation off with a CALLGRIND_* macro, so the regions lack what ran after "
             "that; say where to begin with `instr-atstart: yes` or `no`");
    if (is_on && !session->method->uses_markers && session->method->beginning == BEGIN_LATE)
        WARN(arena, session->measurement->warnings,
             "the program switched instrumentation on with a CALLGRIND_* macro; say where to begin with "
             "`instr-atstart: yes` or `no`");
    if (is_on || ++session->switches != MANY_SWITCHES)
        return;
    const char *warning =
        "the program has switched instrumentation off and on hundreds of times, and each time valgrind translates it "
        "anew, which costs time and memory; "
        "use profrun_begin and profrun_end from libprofrun, or CALLGRIND_TOGGLE_COLLECT with `collect-atstart: no`";
    session->job->launch.say(format(arena, "warning: %s", warning));
    PUSH(arena, session->measurement->warnings, warning);
}

static void follow(Session *session, const LogEvent *event)
{
    Arena *arena = session->job->arena;
    Progress *progress = table_put(arena, &session->progress, &(int64_t){event->pid});
    switch (event->kind) {
    case LOG_BEGAN:
        session->began = true;
        *progress = (Progress){.pid = event->pid, .is_counting = session->method->beginning == BEGIN_AT_ONCE};
        session->has_failed =
            session->has_failed || !accounts_close_windows(&session->collector, event->pid, &session->failure);
        break;
    case LOG_WAITING:
        progress->has_ended = false;
        images_attach(&session->images, event->pid);
        break;
    case LOG_LOADED:
        if (session->method->toggles)
            strings_add_once(arena, &session->loaded, intern(event->text));
        break;
    case LOG_DUMP_FILE:
        PUSH(arena, progress->files, copy(arena, event->text));
        break;
    case LOG_DUMPED:
        take_dump(session, progress);
        break;
    case LOG_ZEROED:
        accounts_zero(&session->collector, event->pid, -1);
        if (!session->method->macros && !session->job->targets->implicit)
            WARN(arena, session->measurement->warnings,
                 "the program zeroed the counts with CALLGRIND_ZERO_STATS, so the regions lack what ran before that");
        break;
    case LOG_SWITCHED_ON:
    case LOG_SWITCHED_OFF:
        note_switch(session, progress, event->kind == LOG_SWITCHED_ON);
        break;
    case LOG_REPLAY_BEGAN:
    case LOG_REPLAY_ENDED:
        progress->is_replaying = event->kind == LOG_REPLAY_BEGAN;
        break;
    }
}

void session_follow_log(Session *session)
{
    LogEvent event;
    while (log_next(&session->log, &event))
        follow(session, &event);
}

static void check_counts(Session *session)
{
    if (session->images.is_finished || !collector_is_satisfied(&session->collector))
        return;
    idle_stop_finish(&session->images);
    if (session->markers.table)
        session->markers.table->is_finished = true;
}

static bool serve(void *self)
{
    Session *session = self;
    Images *images = &session->images;
    images_serve(images);
    log_drain(&session->log);
    session_follow_log(session);
    session_answer_requests(session);
    check_counts(session);
    idle_stop_poll(images);
    EACH (image, images->all) {
        Progress *progress = table_put(session->job->arena, &session->progress, &(int64_t){(*image)->remote.pid});
        progress->is_counting = (*image)->is_on || (progress->is_counting && !image_is_paused(*image));
    }
    return !images->failure && !session->measurement->stopped;
}

static void dump_before_kill(void *self)
{
    Session *session = self;
    session->was_killed = true;
    if (!session->images.failure && !session->measurement->stopped)
        images_steer(&session->images, 0, STEER_DUMP, clock_now() + LAST_DUMP_DEADLINE, NULL);
}

static void on_reaped(void *self, pid_t pid)
{
    images_have_relay(&((Session *)self)->images, pid, true);
}

static ProcessRole role_of(void *self, pid_t pid)
{
    SCRATCH(arena);
    Session *session = self;
    if (images_have_relay(&session->images, pid, false))
        return PROCESS_ENGINES;
    /* A process in the middle of exec has no command line, and may be about to be valgrind again. */
    Text command = procfs_read(&arena, pid, "cmdline");
    const char *option = format(&arena, "--log-file=%s/", replaced(&arena, session->job->workspace, "%", "%%"));
    return command.length == 0 || memmem(command.data, command.length, option, strlen(option)) ? PROCESS_MEASURED
                                                                                               : PROCESS_OTHER;
}

static bool open_markers(Session *session, Launch *launch, Error *error)
{
    const Job *job = session->job;
    const Method *method = session->method;
    bool drives = method->uses_markers || method->may_meet_markers;
    if (!drives && !program_has_marker_library(job->program))
        return true;
    if (!markers_open(job, drives ? PROFRUN_DRIVES_CALLGRIND : PROFRUN_DRIVES_DUMPS, &session->markers,
                      &launch->environment, error))
        return false;
    ProfrunTable *table = session->markers.table;
    table->collects_at_start = !method->uses_markers;
    table->calls_leaked = method->uses_markers && method->beginning == BEGIN_AT_ONCE;
    table->reports_every_call = job->profile->separate & SEPARATE_CALLS;
    EACH (cut, method->cuts)
        table->reports_every_call |= cut->counts_calls;
    return true;
}

static bool open_session(Session *session, Launch *launch, Error *error)
{
    const Job *job = session->job;
    session->images = (Images){job,
                               session->method,
                               session->measurement,
                               &session->log,
                               &session->collector,
                               .events = epoll_create1(EPOLL_CLOEXEC),
                               .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
    if (!log_open(&session->log, job->workspace, error) || !open_markers(session, launch, error) ||
        (session->listener = control_listen(job->workspace, error)) < 0)
        return false;
    PUSH(job->arena, session->measurement->own_files, copy(job->arena, session->log.kept_path));
    collector_init(&session->collector, job, session->method, &session->markers, session->measurement);
    struct epoll_event readable = {.events = EPOLLIN};
    return (epoll_ctl(session->images.events, EPOLL_CTL_ADD, session->log.fd, &readable) == 0 &&
            epoll_ctl(session->images.events, EPOLL_CTL_ADD, session->images.timer, &readable) == 0 &&
            epoll_ctl(session->images.events, EPOLL_CTL_ADD, session->listener, &readable) == 0) ||
           FAIL(error, "cannot watch valgrind: %s", strerror(errno));
}

static void close_session(Session *session)
{
    images_close(&session->images);
    collector_release(&session->collector);
    markers_close(&session->markers);
    log_close(&session->log);
    close(session->images.events);
    close(session->images.timer);
    if (session->listener >= 0)
        close(session->listener);
}

/* `never_attached` says that vgdb failed while the program still waited before its first instruction. */
static bool run_once(const Job *job, Method *method, Measurement *measurement, bool *never_attached, Error *error)
{
    Session session = {
        .job = job, .method = method, .measurement = measurement, .listener = -1, .progress = TABLE(int64_t, Progress)};
    Launch launch = job->launch;
    bool ok = open_session(&session, &launch, error);
    if (ok) {
        if (method->beginning == BEGIN_AT_ONCE)
            measurement_note_beginning(measurement, "the start", method->beginning_reason);
        measurement->command = method_command(job, method, job->workspace);
        Watcher watcher = {&session, session.images.events, serve, on_reaped, dump_before_kill, role_of, true};
        ok = launch_run(&launch, measurement->command, &watcher, &measurement->outcome, error);
    }
    if (ok) {
        log_drain(&session.log);
        session_follow_log(&session);
        *never_attached = session.images.failure && !session.images.any_attached && !session.log.failure;
        ok = session_judge(&session, error);
    }
    close_session(&session);
    return ok;
}

static bool run(const Job *job, const Plan *plan, Measurement *measurement, Error *error)
{
    Method method = *(const Method *)plan->detail;
    bool never_attached = false;
    if (run_once(job, &method, measurement, &never_attached, error))
        return true;
    if (!never_attached)
        return false;
    method.valgrind.vgdb = NULL;
    *measurement = (Measurement){.warnings = measurement->warnings};
    unlink(path_join(job->arena, job->workspace, "control"));
    return method_choose_beginning(job, &method, error) && run_once(job, &method, measurement, &never_attached, error);
}

static const char *needs(Arena *arena, const Program *program)
{
    Error error;
    Valgrind valgrind;
    Profile profile = profile_default();
    (void)program;
    return valgrind_find(arena, &profile, &valgrind, &error) ? NULL : "valgrind 3.19 or later; no compiler flags";
}

const Engine callgrind_engine = {"callgrind", needs, callgrind_plan, run};
