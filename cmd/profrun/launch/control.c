#include "launch/control.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"

const char *const control_action_names[CONTROL_ACTIONS] = {"start", "stop", "dump", "zero", "status"};

/* A socket's path is limited to 107 bytes, so the socket is named through a descriptor of its folder. */
static int open_socket(const char *workspace, bool listens)
{
    int folder = open(workspace, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int fd = folder < 0 ? -1 : socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/control", folder);
    bool ok = fd >= 0 && (listens ? bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, 64) == 0
                                  : connect(fd, (struct sockaddr *)&address, sizeof address) == 0);
    int cause = errno;
    if (folder >= 0)
        close(folder);
    if (!ok && fd >= 0)
        close(fd);
    errno = cause;
    return ok ? fd : -1;
}

int control_listen(const char *workspace, Error *error)
{
    int fd = open_socket(workspace, true);
    if (fd < 0)
        error_set(error, STATUS_FAILED, "cannot make a socket in %s: %s", workspace, strerror(errno));
    return fd;
}

static bool receive(int fd, void *message, size_t size, double deadline)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, milliseconds_until(deadline)) > 0 &&
           recv(fd, message, size, 0) == (ssize_t)size;
}

int control_accept(int listener, ControlRequest *request)
{
    for (int client; (client = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(client))
        if (receive(client, request, sizeof *request, clock_now() + 1) && request->action >= 0 &&
            request->action < CONTROL_ACTIONS && request->deadline > clock_now()) {
            request->label[sizeof request->label - 1] = '\0';
            return client;
        }
    return -1;
}

void control_answer(int client, const Error *answer)
{
    send(client, answer, sizeof *answer, MSG_NOSIGNAL);
    close(client);
}

bool control_ask(const char *workspace, const ControlRequest *request, Error *answer)
{
    /* The run's folder appears a moment before its socket does. */
    int fd = open_socket(workspace, false);
    for (double patience = clock_now() + 1; fd < 0 && clock_now() < patience; fd = open_socket(workspace, false))
        pause_microseconds(20000);
    if (fd < 0)
        return FAIL(answer, "that run cannot be steered: it has ended, runs on another host, or its engine is neither "
                            "profgrind nor callgrind");
    bool answered = send(fd, request, sizeof *request, MSG_NOSIGNAL) > 0 &&
                    receive(fd, answer, sizeof *answer, request->deadline + 0.5);
    close(fd);
    answer->message[sizeof answer->message - 1] = '\0';
    return answered || FAIL(answer, "no answer came before the deadline: the run is suspended, is busy or has just "
                                    "ended; if it is busy, give a longer --timeout");
}
