#include "launch/helper.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/process.h"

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
        /* A pipe that a helper held open would keep its reader waiting. */
        dup2(ends[1], STDIN_FILENO);
        closefrom(STDOUT_FILENO);
        serve(STDIN_FILENO, argument);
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
