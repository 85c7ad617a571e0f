#include "launch/helper.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"

/* A pipe that a helper held open would keep its reader waiting. */
static void close_all_but(int kept)
{
    SCRATCH(arena);
    Strings names = list_folder(&arena, "/proc/self/fd");
    EACH (name, names) {
        int64_t fd;
        if (parse_integer(*name, &fd) && fd != kept)
            close((int)fd);
    }
}

bool helper_start(Helper *helper, const char *name, void (*serve)(int socket, const void *argument),
                  const void *argument, Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, "cannot make a socket: %s", strerror(errno));
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_NAME, name);
        close(ends[0]);
        close_all_but(ends[1]);
        serve(ends[1], argument);
        _exit(0);
    }
    int cause = errno;
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return FAIL(error, "cannot start a process: %s", strerror(cause));
    }
    *helper = (Helper){pid, ends[0]};
    return true;
}

void helper_stop(Helper *helper)
{
    if (!helper->pid)
        return;
    close(helper->socket);
    process_wait(helper->pid);
    helper->pid = 0;
}
