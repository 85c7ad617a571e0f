#include "launch/signals.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

static sigset_t original_mask, originally_ignored;

void signals_remember(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR | O_CLOEXEC) < 0)
            break;
    sigprocmask(SIG_SETMASK, NULL, &original_mask);
    sigemptyset(&originally_ignored);
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&originally_ignored, number);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, waitpid could collect no status */
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the file size limit fails, and is reported */
}

int signals_open(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t set;
    sigfillset(&set);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&set, faults[i]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

void signals_close(int signals)
{
    sigset_t set;
    sigemptyset(&set);
    for (int number = 1; number < NSIG; number++)
        if (signal_asks_to_end(number) && !sigismember(&original_mask, number))
            sigaddset(&set, number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    if (signals >= 0)
        close(signals);
}

void signals_restore(const void *unused)
{
    (void)unused;
    signal(SIGCHLD, signal_was_ignored(SIGCHLD) ? SIG_IGN : SIG_DFL);
    signal(SIGXFSZ, signal_was_ignored(SIGXFSZ) ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

bool signal_was_ignored(int number)
{
    return sigismember(&originally_ignored, number) == 1;
}

void signal_self(int number)
{
    /* profrun must not dump core, which could overwrite the program's core file. */
    struct rlimit core, none;
    getrlimit(RLIMIT_CORE, &core);
    none = (struct rlimit){0, core.rlim_max};
    setrlimit(RLIMIT_CORE, &none);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    sigprocmask(SIG_BLOCK, &set, NULL);
    setrlimit(RLIMIT_CORE, &core);
}

bool signal_asks_to_end(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

const char *signal_name(Arena *arena, int number)
{
    const char *name = sigabbrev_np(number);
    return name ? format(arena, "SIG%s", name) : format(arena, "signal %d", number);
}
