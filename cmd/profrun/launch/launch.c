#include "launch/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "launch/helper.h"
#include "launch/signals.h"
#include "launch/status_line.h"

static const double GRACE = 2, CLOCK_DELAY = 2, TICK = 0.25, WAITING_TICK = 0.02, WAITING_NOTICE = 0.5;
static const double INSISTENCE_SPAN = 3;
enum { INSISTENT_INTERRUPTS = 3 };

typedef struct {
    const Launch *launch;
    const Watcher *watcher;
    Outcome *outcome;
    Helper witness;
    int signals;
    bool main_runs, said_waiting, killed;
    double began, main_ended, kill_at; /* kill_at is 0 until the program is told to end */
    double first_interrupt;
    int interrupts;
    StatusLine status_line;
    long shown_seconds;
} Run;

/* A signal to the whole process group has reached the program already, and one to profrun alone has
 * not. Nothing in the signal tells them apart, so a second member of the group is asked. */
static void witness(int socket, const void *unused)
{
    (void)unused;
    for (int number; read(socket, &number, sizeof number) == sizeof number;) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, number);
        bool received = sigtimedwait(&set, NULL, &(struct timespec){0}) == number;
        send(socket, &received, sizeof received, MSG_NOSIGNAL);
    }
}

static bool reached_the_group(const Run *run, int number)
{
    bool received = false;
    struct pollfd answer = {run->witness.socket, POLLIN, 0};
    return send(answer.fd, &number, sizeof number, MSG_NOSIGNAL) > 0 && poll(&answer, 1, 1000) > 0 &&
           read(answer.fd, &received, sizeof received) > 0 && received;
}

static ProcessRole role_of(const Run *run, pid_t pid)
{
    if (pid == run->witness.pid || pid == run->launch->keeper)
        return PROCESS_ENGINES;
    return run->main_runs && pid == run->outcome->pid ? PROCESS_MEASURED
                                                      : run->watcher->role_of(run->watcher->self, pid);
}

/* Returns how many measured processes there are. Signal 0 only counts them. */
static size_t signal_program(const Run *run, int number, bool only_own_group)
{
    SCRATCH(arena);
    size_t measured = 0;
    Processes processes = procfs_descendants(&arena);
    EACH (process, processes) {
        ProcessRole role = role_of(run, process->pid);
        measured += role == PROCESS_MEASURED;
        if (number && role != PROCESS_ENGINES && (!only_own_group || process->group == getpgrp()))
            kill(process->pid, number);
    }
    return measured;
}

static void end_program(Run *run)
{
    if (run->kill_at > 0)
        return;
    run->kill_at = clock_now() + GRACE;
    run->outcome->left_waiting = !run->main_runs;
    signal_program(run, SIGTERM, false);
    signal_program(run, SIGCONT, false);
}

/* valgrind runs on after SIGTSTP, so the program is stopped by force, for as long as profrun is. */
static void suspend(Run *run, int number)
{
    status_line_hide(&run->status_line);
    signal_program(run, SIGSTOP, true);
    signal_self(number);
    signal_program(run, SIGCONT, true);
}

static void count_interrupt(Run *run)
{
    if (clock_now() - run->first_interrupt > INSISTENCE_SPAN) {
        run->first_interrupt = clock_now();
        run->interrupts = 0;
    }
    if (++run->interrupts == INSISTENT_INTERRUPTS)
        end_program(run);
}

static void take_signal(Run *run, const struct signalfd_siginfo *info)
{
    int number = (int)info->ssi_signo;
    if (number == SIGCHLD || number == SIGCONT || (pid_t)info->ssi_pid == getpid())
        return;
    bool reached_program = reached_the_group(run, number) && getpgid(run->outcome->pid) == getpgrp();
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU) {
        if (!signal_was_ignored(number))
            suspend(run, number);
        return;
    }
    if (run->main_runs && !reached_program)
        kill(run->outcome->pid, number);
    if (!signal_asks_to_end(number) || signal_was_ignored(number))
        return;
    run->outcome->interrupted = true;
    if (!run->main_runs)
        end_program(run);
    else if (number == SIGINT)
        count_interrupt(run);
}

static void reap(Run *run)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid == run->outcome->pid && run->main_runs) {
            run->outcome->status = status;
            run->main_runs = false;
            run->main_ended = clock_now();
        }
        if (run->watcher->reaped)
            run->watcher->reaped(run->watcher->self, pid);
    }
}

static void keep_time(Run *run)
{
    SCRATCH(arena);
    double now = clock_now();
    if (run->launch->timeout > 0 && now >= run->began + run->launch->timeout && run->kill_at == 0) {
        run->outcome->timed_out = true;
        end_program(run);
    }
    if (run->kill_at > 0 && now >= run->kill_at) {
        if (!run->killed && run->watcher->before_kill)
            run->watcher->before_kill(run->watcher->self);
        run->killed = true;
        signal_program(run, SIGKILL, false);
    }
    long seconds = (long)(now - run->began);
    if (run->launch->shows_clock && now - run->began >= CLOCK_DELAY && seconds != run->shown_seconds)
        status_line_show(&run->status_line,
                         format(&arena, "profrun: running for %ld:%02ld", seconds / 60, seconds % 60));
    run->shown_seconds = seconds;
}

static bool is_over(Run *run)
{
    SCRATCH(arena);
    size_t left = run->main_runs ? 1 : signal_program(run, 0, false);
    /* One that forked and ended during that look may have left a child. */
    if (left == 0 && (left = signal_program(run, 0, false)) == 0)
        return true;
    keep_time(run);
    if (run->main_runs)
        return false;
    /* A signal that ended the program must not leave profrun waiting for what it had started. */
    if (run->outcome->interrupted && clock_now() - run->main_ended > WAITING_NOTICE)
        end_program(run);
    if (!run->said_waiting && run->kill_at == 0 && clock_now() - run->main_ended > WAITING_NOTICE) {
        run->said_waiting = true;
        run->launch->say(format(&arena, "the program has ended; waiting for %s (Ctrl-C stops waiting)",
                                counted(&arena, (int64_t)left, "background process")));
    }
    return false;
}

static void watch(Run *run)
{
    const Watcher *watcher = run->watcher;
    do {
        double wake = clock_now() + (run->main_runs && run->kill_at == 0 ? TICK : WAITING_TICK);
        if (run->launch->timeout > 0 && run->kill_at == 0)
            wake = MIN(wake, run->began + run->launch->timeout);
        struct pollfd events[] = {{run->signals, POLLIN, 0}, {watcher->fd ? watcher->fd : -1, POLLIN, 0}};
        poll(events, COUNT_OF(events), milliseconds_until(wake));
        struct signalfd_siginfo info;
        while (read(run->signals, &info, sizeof info) == sizeof info)
            take_signal(run, &info);
        reap(run);
        if (watcher->serve && !watcher->serve(watcher->self))
            end_program(run);
    } while (!is_over(run));
    if (run->kill_at > 0)
        signal_program(run, SIGKILL, false);
}

/* Without this, Ctrl-Z would make a blocked call fail with EINTR. */
static void restore_signals_but_ignore_stop(void)
{
    signals_restore();
    signal(SIGTSTP, SIG_IGN);
}

static bool has_terminal(void)
{
    int fd = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return fd >= 0 && close(fd) == 0;
}

static bool start(Run *run, Strings command, Error *error)
{
    SCRATCH(arena);
    const Launch *launch = run->launch;
    Spawn spawn = {
        .argv = as_argv(&arena, command),
        .environment = launch->environment,
        .cwd = launch->cwd,
        .output = launch->output_to_stderr ? STDERR_FILENO : STREAM_INHERIT,
        .before_exec = run->watcher->ignores_stop && has_terminal() ? restore_signals_but_ignore_stop : signals_restore,
    };
    if (launch->input && (spawn.input = open(launch->input, O_RDONLY | O_CLOEXEC)) < 0)
        return FAIL(error, "cannot read %s: %s", launch->input, strerror(errno));
    run->began = clock_now();
    run->outcome->pid = process_start(&spawn, error);
    if (launch->input)
        close(spawn.input);
    run->main_runs = run->outcome->pid > 0;
    return run->main_runs;
}

bool launch_run(const Launch *launch, Strings command, const Watcher *watcher, Outcome *outcome, Error *error)
{
    *outcome = (Outcome){0};
    Run run = {.launch = launch, .watcher = watcher, .outcome = outcome, .signals = signals_open()};
    if (run.signals < 0)
        return FAIL(error, "cannot watch for signals: %s", strerror(errno));
    /* Orphans come to profrun, so that it can wait for them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    bool ok = helper_start(&run.witness, "run-witness", witness, NULL, error) && start(&run, command, error);
    if (ok)
        watch(&run);
    outcome->seconds = clock_now() - run.began;
    status_line_hide(&run.status_line);
    helper_stop(&run.witness);
    close(run.signals);
    return ok;
}
