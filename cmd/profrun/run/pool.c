#include "run/pool.h"

#include <errno.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "launch/signals.h"
#include "launch/status_line.h"

enum { BRIEF_PAUSE_SECONDS = 60 };

typedef struct {
    Tasks tasks;
    Work work;
    const RunOptions *options;
    size_t started, running, done;
    int interruption;
    double last_told;
    StatusLine status_line;
} Pool;

static void start_next(Pool *pool)
{
    SCRATCH(arena);
    size_t index = pool->started++;
    Task *task = AT(pool->tasks, index);
    fflush(NULL);
    pid_t parent = getpid();
    task->has_run = true;
    task->status = STATUS_FAILED;
    if ((task->pid = fork()) == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        int status = getppid() == parent ? pool->work.run(pool->work.self, index) : STATUS_FAILED;
        if (status < 0)
            signal_self(-status);
        _exit(status);
    }
    if (task->pid > 0)
        pool->running++;
    else
        pool->options->say(format(&arena, "cannot start %s '%s': %s", pool->work.noun, task->name, strerror(errno)));
}

static void tell_of_end(Pool *pool, const Task *task)
{
    SCRATCH(arena);
    const RunOptions *options = pool->options;
    if (pool->status_line.rows || options->is_quiet || pool->tasks.count == 1 ||
        (options->is_brief && clock_now() < pool->last_told + BRIEF_PAUSE_SECONDS))
        return;
    pool->last_told = clock_now();
    options->say(format(&arena, "[%zu/%zu] %s '%s' %s", pool->done, pool->tasks.count, pool->work.noun, task->name,
                        task->status ? "failed" : "is done"));
}

static void reap(Pool *pool)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        EACH (task, pool->tasks)
            if (task->pid == pid) {
                task->status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
                task->pid = 0;
                pool->running--;
                pool->done++;
                tell_of_end(pool, task);
            }
}

/* What comes from the terminal has reached the tasks already. */
static void take_signal(Pool *pool, const struct signalfd_siginfo *info)
{
    int number = (int)info->ssi_signo;
    if (number == SIGCHLD || signal_was_ignored(number))
        return;
    EACH (task, pool->tasks)
        if (task->pid > 0 && info->ssi_code != SI_KERNEL)
            kill(task->pid, number);
    if (signal_asks_to_end(number))
        pool->interruption = number;
    if (number == SIGTSTP || number == SIGTTIN) {
        status_line_hide(&pool->status_line);
        signal_self(number);
    }
}

static void show_progress(Pool *pool, long seconds)
{
    SCRATCH(arena);
    status_line_show(&pool->status_line,
                     format(&arena, "profrun: %zu of %zu %ss done, %zu running, %ld:%02ld", pool->done,
                            pool->tasks.count, pool->work.noun, pool->running, seconds / 60, seconds % 60));
}

static bool has_more_to_start(const Pool *pool)
{
    return pool->started < pool->tasks.count && !pool->interruption;
}

int pool_run(Tasks tasks, Work work, const RunOptions *options)
{
    Pool pool = {.tasks = tasks, .work = work, .options = options, .last_told = clock_now()};
    int signals = signals_open();
    double began = clock_now();
    while (pool.running > 0 || has_more_to_start(&pool)) {
        while (has_more_to_start(&pool) && pool.running < (size_t)MAX(options->jobs, 1))
            start_next(&pool);
        if (!options->is_quiet)
            show_progress(&pool, (long)(clock_now() - began));
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, signals < 0 ? 20 : 1000);
        struct signalfd_siginfo info;
        while (read(signals, &info, sizeof info) == sizeof info)
            take_signal(&pool, &info);
        reap(&pool);
    }
    status_line_hide(&pool.status_line);
    signals_close(signals);
    return pool.interruption;
}
