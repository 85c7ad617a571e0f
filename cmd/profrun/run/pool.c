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
    size_t first_waiting, done;
    VECTOR(const Task *) busy; /* the tasks that are running */
    Arena arena;
    int interruption;
    double last_reported;
    StatusLine status_line;
} Pool;

static bool is_ready(const Pool *pool, const Task *task)
{
    int64_t jobs = MAX(pool->options->jobs, 1), width = MAX(task->width, 1);
    EACH (index, task->after)
        if (!AT(pool->tasks, *index)->has_run || AT(pool->tasks, *index)->pid > 0)
            return false;
    EACH (other, pool->busy) {
        width += MAX((*other)->width, 1);
        if (task->is_serial || (*other)->is_serial || width > jobs)
            return false;
        EACH (lock, task->locks)
            if (strings_contain((*other)->locks, *lock))
                return false;
    }
    return true;
}

/* If no task is ready and none is running, their dependencies form a cycle. The first waiting task then starts
 * anyway. */
static Task *find_next(Pool *pool)
{
    while (pool->first_waiting < pool->tasks.count && pool->tasks.items[pool->first_waiting].has_run)
        pool->first_waiting++;
    if (pool->first_waiting == pool->tasks.count || pool->interruption ||
        pool->busy.count >= (size_t)MAX(pool->options->jobs, 1))
        return NULL;
    for (Task *task = &pool->tasks.items[pool->first_waiting]; task < pool->tasks.items + pool->tasks.count; task++)
        if (!task->has_run && is_ready(pool, task))
            return task;
    return pool->busy.count ? NULL : &pool->tasks.items[pool->first_waiting];
}

static void start(Pool *pool, Task *task)
{
    SCRATCH(arena);
    size_t index = (size_t)(task - pool->tasks.items);
    fflush(NULL);
    pid_t parent = getpid();
    task->has_run = true;
    if (pool->work.is_needless && pool->work.is_needless(pool->work.self, index))
        return;
    task->status = STATUS_FAILED;
    if ((task->pid = fork()) == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        int status = getppid() == parent ? pool->work.run(pool->work.self, index) : STATUS_FAILED;
        if (status < 0)
            signal_self(-status);
        _exit(status);
    }
    if (task->pid > 0)
        PUSH(&pool->arena, pool->busy, task);
    else
        pool->options->say(format(&arena, "cannot start %s '%s': %s", pool->work.noun, task->name, strerror(errno)));
}

static void report_end(Pool *pool, const Task *task)
{
    SCRATCH(arena);
    const RunOptions *options = pool->options;
    const Work *work = &pool->work;
    const char *line =
        work->take_ended ? work->take_ended(work->self, &arena, (size_t)(task - pool->tasks.items)) : NULL;
    if (line && !options->is_quiet) {
        pool->last_reported = clock_now();
        options->say(line);
    }
    if (pool->status_line.rows || options->is_quiet || pool->tasks.count == 1 || pool->work.describe_progress ||
        (options->is_brief && clock_now() < pool->last_reported + BRIEF_PAUSE_SECONDS))
        return;
    pool->last_reported = clock_now();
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
                KEEP_THOSE(pool->busy, other, *other != task);
                pool->done++;
                report_end(pool, task);
            }
}

/* A signal from the terminal has already reached the tasks, so it is not forwarded. */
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
    const Work *work = &pool->work;
    const char *done = work->describe_progress
                           ? work->describe_progress(work->self, &arena, pool->busy.count)
                           : format(&arena, "%zu of %zu %ss done", pool->done, pool->tasks.count, work->noun);
    if (!done) {
        status_line_hide(&pool->status_line);
        return;
    }
    status_line_show(&pool->status_line, format(&arena, "profrun: %s, %zu running, %ld:%02ld", done, pool->busy.count,
                                                seconds / 60, seconds % 60));
    /* A CI system may end a job that is silent for long. */
    if (work->describe_progress && !pool->status_line.rows &&
        clock_now() >= pool->last_reported + BRIEF_PAUSE_SECONDS) {
        pool->last_reported = clock_now();
        pool->options->say(done);
    }
}

int pool_run(Tasks tasks, Work work, const RunOptions *options)
{
    Pool pool = {.tasks = tasks, .work = work, .options = options, .last_reported = clock_now()};
    int signals = signals_open();
    double began = clock_now();
    for (;;) {
        for (Task *task; (task = find_next(&pool));)
            start(&pool, task);
        if (!pool.busy.count)
            break;
        if (!options->is_quiet && !options->is_in_pool)
            show_progress(&pool, (long)(clock_now() - began));
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, signals < 0 ? 20 : 1000);
        struct signalfd_siginfo info;
        while (read(signals, &info, sizeof info) == sizeof info)
            take_signal(&pool, &info);
        reap(&pool);
    }
    status_line_hide(&pool.status_line);
    signals_close(signals);
    arena_release(&pool.arena);
    return pool.interruption;
}
