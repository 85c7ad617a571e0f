#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

const char **as_argv(Arena *arena, Strings strings)
{
    const char **argv = NEW(arena, const char *, strings.count + 1);
    for (size_t i = 0; i < strings.count; i++)
        argv[i] = strings.items[i];
    return argv;
}

static bool redirect(int from, int to)
{
    if (from == STREAM_NULL)
        from = open("/dev/null", O_RDWR | O_CLOEXEC);
    else if (from == STREAM_INHERIT)
        return true;
    return from == to ? fcntl(to, F_SETFD, 0) == 0 : dup2(from, to) == to;
}

static void exec_child(const Spawn *spawn, char *const *environment, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent || (spawn->own_session && setsid() < 0) || (spawn->cwd && chdir(spawn->cwd) != 0))
        return;
    if (!redirect(spawn->input, STDIN_FILENO) || !redirect(spawn->output, STDOUT_FILENO) ||
        !redirect(spawn->errors, STDERR_FILENO))
        return;
    if (spawn->before_exec)
        spawn->before_exec(spawn->self);
    execvpe(spawn->path ? spawn->path : spawn->argv[0], (char *const *)spawn->argv, environment);
}

pid_t process_start(const Spawn *spawn, Error *error)
{
    SCRATCH(arena);
    char *const *environment = spawn->environment.items ? (char *const *)as_argv(&arena, spawn->environment) : environ;
    int report[2], cause = 0;
    if (pipe2(report, O_CLOEXEC) != 0) {
        error_set(error, STATUS_FAILED, "cannot start %s: %s", spawn->argv[0], strerror(errno));
        return -1;
    }
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        exec_child(spawn, environment, parent);
        cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0 ? STATUS_FAILED : STATUS_CANNOT_RUN);
    }
    cause = pid < 0 ? errno : 0;
    close(report[1]);
    if (pid > 0 && read(report[0], &cause, sizeof cause) > 0)
        process_wait(pid);
    close(report[0]);
    if (cause == 0)
        return pid;
    error_set(error, STATUS_FAILED, "cannot start %s: %s", spawn->argv[0], strerror(cause));
    return -1;
}

int process_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static Text read_back(Arena *arena, int fd)
{
    Text text = {.arena = arena};
    char buffer[4096];
    for (ssize_t length; (length = pread(fd, buffer, sizeof buffer, (off_t)text.length)) > 0;)
        text_add_bytes(&text, buffer, (size_t)length);
    text_string(&text);
    close(fd);
    return text;
}

/* The output goes to files in memory. Unlike a pipe, such a file never fills up, and profrun need not wait for a daemon
 * that inherits it. */
bool process_capture(Arena *arena, Spawn spawn, bool joins, Captured *captured, Error *error)
{
    int output = memfd_create("output", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC);
    spawn.input = STREAM_NULL;
    spawn.output = output;
    spawn.errors = joins ? output : errors;
    bool ok = (output >= 0 && errors >= 0) || FAIL(error, "cannot start %s: %s", spawn.argv[0], strerror(errno));
    pid_t pid = ok ? process_start(&spawn, error) : -1;
    int status = pid > 0 ? process_wait(pid) : -1;
    Text text = read_back(arena, output);
    *captured = (Captured){status, text.data, read_back(arena, errors).data, text.length};
    return pid > 0;
}

bool process_output(Arena *arena, const char *const *argv, Strings environment, const char *cwd, const char **output)
{
    Error ignored;
    Captured captured;
    process_capture(arena, (Spawn){.argv = argv, .environment = environment, .cwd = cwd}, true, &captured, &ignored);
    *output = captured.output;
    return captured.status == 0;
}

const char *process_ending(Arena *arena, int status)
{
    return WIFSIGNALED(status) ? format(arena, "signal %d", WTERMSIG(status))
                               : format(arena, "status %d", WEXITSTATUS(status));
}

const char *find_command(Arena *arena, const char *name, const char *search, const char *cwd, Error *error)
{
    bool is_path = strchr(name, '/') != NULL;
    Strings folders = split(arena, is_path ? ":" : format(arena, "%s:", search ? search : "/bin:/usr/bin"), ':');
    const char *refusal = NULL;
    EACH (folder, folders) {
        const char *path = **folder ? path_join(arena, *folder, name) : name;
        path = cwd ? path_join(arena, cwd, path) : path;
        if (is_file(path) && access(path, X_OK) == 0)
            return path;
        if (is_file(path))
            refusal = "permission denied";
        else if (is_path && is_folder(path))
            refusal = "it is a folder";
    }
    if (refusal)
        error_set(error, STATUS_CANNOT_RUN, "cannot run %s: %s", name, refusal);
    else if (!is_path && is_file(name))
        error_set(error, STATUS_NOT_FOUND, "%s: command not found; did you mean ./%s?", name, name);
    else
        error_set(error, STATUS_NOT_FOUND, "%s: %s%s", name, is_path ? "no such file" : "command not found",
                  strchr(name, ' ')
                      ? "\n  profrun uses no shell, so give the program and each argument as separate words"
                      : "");
    return NULL;
}
