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
} Launched;

/* A signal sent to the whole process group has already reached the program, but one sent to profrun alone must be
 * forwarded. The signal does not say which it was. So this helper sits in the same group, and reports whether it
 * received the signal too. */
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

static bool reached_the_group(const Launched *launched, int number)
{
    bool received = false;
    struct pollfd answer = {launched->witness.socket, POLLIN, 0};
    return send(answer.fd, &number, sizeof number, MSG_NOSIGNAL) > 0 && poll(&answer, 1, 1000) > 0 &&
           read(answer.fd, &received, sizeof received) > 0 && received;
}

static ProcessRole role_of(const Launched *launched, pid_t pid)
{
    if (pid == launched->witness.pid || pid == launched->launch->cleaner)
        return PROCESS_ENGINES;
    return launched->main_runs && pid == launched->outcome->pid
               ? PROCESS_MEASURED
               : launched->watcher->role_of(launched->watcher->self, pid);
}

/* Returns how many measured processes there are. Signal 0 only counts them. */
static size_t signal_program(const Launched *launched, int number, bool only_own_group)
{
    SCRATCH(arena);
    size_t measured = 0;
    Processes processes = procfs_descendants(&arena);
    EACH (process, processes) {
        ProcessRole role = role_of(launched, process->pid);
        measured += role == PROCESS_MEASURED;
        if (number && role != PROCESS_ENGINES && (!only_own_group || process->group == getpgrp()))
            kill(process->pid, number);
    }
    return measured;
}

static void end_program(Launched *launched)
{
    if (launched->kill_at > 0)
        return;
    launched->kill_at = clock_now() + GRACE;
    launched->outcome->left_waiting = !launched->main_runs;
    signal_program(launched, SIGTERM, false);
    signal_program(launched, SIGCONT, false);
}

/* valgrind keeps running after SIGTSTP, so the program gets SIGSTOP, and is continued when profrun is. */
static void suspend(Launched *launched, int number)
{
    status_line_hide(&launched->status_line);
    signal_program(launched, SIGSTOP, true);
    signal_self(number);
    signal_program(launched, SIGCONT, true);
}

static void count_interrupt(Launched *launched)
{
    if (clock_now() - launched->first_interrupt > INSISTENCE_SPAN) {
        launched->first_interrupt = clock_now();
        launched->interrupts = 0;
    }
    if (++launched->interrupts == INSISTENT_INTERRUPTS)
        end_program(launched);
}

static bool has_finished(const Launched *launched)
{
    return launched->watcher->has_finished && launched->watcher->has_finished(launched->watcher->self);
}

static void take_signal(Launched *launched, const struct signalfd_siginfo *info)
{
    int number = (int)info->ssi_signo;
    if (number == SIGCHLD || number == SIGCONT || (pid_t)info->ssi_pid == getpid())
        return;
    bool reached_program = reached_the_group(launched, number) && getpgid(launched->outcome->pid) == getpgrp();
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU) {
        if (!signal_was_ignored(number))
            suspend(launched, number);
        return;
    }
    if (!reached_program && signal_asks_to_end(number) && !launched->outcome->interrupted)
        launched->outcome->had_finished = has_finished(launched);
    if (launched->main_runs && !reached_program)
        kill(launched->outcome->pid, number);
    if (!signal_asks_to_end(number) || signal_was_ignored(number))
        return;
    launched->outcome->interrupted = true;
    if (!launched->main_runs)
        end_program(launched);
    else if (number == SIGINT)
        count_interrupt(launched);
}

static void reap(Launched *launched)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid == launched->outcome->pid && launched->main_runs) {
            launched->outcome->status = status;
            launched->main_runs = false;
            launched->main_ended = clock_now();
        }
        if (launched->watcher->reaped)
            launched->watcher->reaped(launched->watcher->self, pid);
    }
}

static double deadline_of(const Launched *launched)
{
    const Watcher *watcher = launched->watcher;
    double restart = watcher->restarted_at ? watcher->restarted_at(watcher->self) : 0;
    return MAX(launched->began, restart) + launched->launch->timeout;
}

static void keep_time(Launched *launched)
{
    SCRATCH(arena);
    double now = clock_now();
    if (launched->launch->timeout > 0 && now >= deadline_of(launched) && launched->kill_at == 0) {
        launched->outcome->timed_out = true;
        end_program(launched);
    }
    if (launched->kill_at > 0 && now >= launched->kill_at) {
        if (!launched->killed && launched->watcher->before_kill)
            launched->watcher->before_kill(launched->watcher->self);
        launched->killed = true;
        signal_program(launched, SIGKILL, false);
    }
    long seconds = (long)(now - launched->began);
    if (launched->launch->shows_clock && now - launched->began >= CLOCK_DELAY && seconds != launched->shown_seconds)
        status_line_show(&launched->status_line,
                         format(&arena, "profrun: running for %ld:%02ld", seconds / 60, seconds % 60));
    launched->shown_seconds = seconds;
}

static bool is_over(Launched *launched)
{
    SCRATCH(arena);
    size_t left = launched->main_runs ? 1 : signal_program(launched, 0, false);
    /* Look twice: a process that forked and exited during the first scan of /proc may have left a child. */
    if (left == 0 && (left = signal_program(launched, 0, false)) == 0)
        return true;
    keep_time(launched);
    if (launched->main_runs)
        return false;
    /* After a signal has ended the program, profrun must not go on waiting for its background processes. */
    if (launched->outcome->interrupted && clock_now() - launched->main_ended > WAITING_NOTICE)
        end_program(launched);
    if (!launched->said_waiting && launched->kill_at == 0 && clock_now() - launched->main_ended > WAITING_NOTICE) {
        launched->said_waiting = true;
        launched->launch->say(format(&arena, "the program has ended; waiting for %s (Ctrl-C stops waiting)",
                                     counted(&arena, (int64_t)left, "background process")));
    }
    return false;
}

static void take_signals(Launched *launched)
{
    struct signalfd_siginfo info;
    while (read(launched->signals, &info, sizeof info) == sizeof info)
        take_signal(launched, &info);
}

static void watch(Launched *launched)
{
    const Watcher *watcher = launched->watcher;
    for (;;) {
        double wake = clock_now() + (launched->main_runs && launched->kill_at == 0 ? TICK : WAITING_TICK);
        if (launched->launch->timeout > 0 && launched->kill_at == 0)
            wake = MIN(wake, deadline_of(launched));
        struct pollfd events[] = {{launched->signals, POLLIN, 0}, {watcher->fd ? watcher->fd : -1, POLLIN, 0}};
        poll(events, COUNT_OF(events), milliseconds_until(wake));
        /* Ask before reading the signals. A signal from the terminal reaches the program and profrun at once, and may
         * itself cut short the program's last measured call. */
        bool was_finished = has_finished(launched);
        take_signals(launched);
        if (!launched->outcome->interrupted)
            launched->outcome->had_finished = was_finished;
        reap(launched);
        if (is_over(launched))
            break;
        if (watcher->serve && !watcher->serve(watcher->self))
            end_program(launched);
    }
    take_signals(launched);
    if (launched->kill_at > 0)
        signal_program(launched, SIGKILL, false);
}

static bool has_terminal(void)
{
    int fd = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return fd >= 0 && close(fd) == 0;
}

static void prepare_child(const void *self)
{
    const Watcher *watcher = self;
    signals_restore(NULL);
    /* Without this, Ctrl-Z would make a blocked call fail with EINTR. */
    if (watcher->ignores_stop && has_terminal())
        signal(SIGTSTP, SIG_IGN);
    if (watcher->before_exec)
        watcher->before_exec(watcher->self);
}

static bool start(Launched *launched, Strings command, Error *error)
{
    SCRATCH(arena);
    const Launch *launch = launched->launch;
    Spawn spawn = {
        .argv = as_argv(&arena, command),
        .environment = launch->environment,
        .cwd = launch->cwd,
        .output = launch->output,
        .errors = launch->errors,
        .before_exec = prepare_child,
        .self = launched->watcher,
    };
    if (launch->input && (spawn.input = open(launch->input, O_RDONLY | O_CLOEXEC)) < 0)
        return FAIL(error, "cannot read %s: %s", launch->input, strerror(errno));
    launched->began = clock_now();
    launched->outcome->pid = process_start(&spawn, error);
    if (launch->input)
        close(spawn.input);
    launched->main_runs = launched->outcome->pid > 0;
    return launched->main_runs;
}

bool launch_run(const Launch *launch, Strings command, const Watcher *watcher, Outcome *outcome, Error *error)
{
    *outcome = (Outcome){0};
    Launched launched = {.launch = launch, .watcher = watcher, .outcome = outcome, .signals = signals_open()};
    if (launched.signals < 0)
        return FAIL(error, "cannot watch for signals: %s", strerror(errno));
    /* Orphaned descendants are reparented to profrun, so that it can wait for them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    bool ok = helper_start(&launched.witness, "run-witness", witness, NULL, error) && start(&launched, command, error);
    if (ok)
        watch(&launched);
    outcome->seconds = clock_now() - launched.began;
    status_line_hide(&launched.status_line);
    helper_stop(&launched.witness);
    signals_close(launched.signals);
    if (ok && watcher->serve)
        watcher->serve(watcher->self);
    return ok;
}
