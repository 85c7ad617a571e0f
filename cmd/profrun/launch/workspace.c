#include "launch/workspace.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "launch/procfs.h"

static bool kill_users_of(const char *path)
{
    SCRATCH(arena);
    bool found = false;
    Processes processes = procfs_all(&arena);
    const char *option = format(&arena, "=%s/", path);
    EACH (process, processes)
        if (procfs_mentions(process->pid, "cmdline", option) || procfs_mentions(process->pid, "environ", option))
            found |= kill(process->pid, SIGKILL) == 0;
    return found;
}

/* At its start, valgrind creates files in TMPDIR and unlinks them at once. If it is killed in between, they remain. */
static void remove_orphans_beside(const char *path, time_t since)
{
    static const char prefix[] = "valgrind_proc_";
    SCRATCH(arena);
    const char *root = path_folder(&arena, path);
    Strings names = list_folder(&arena, root);
    EACH (name, names) {
        if (!starts_with(*name, prefix))
            continue;
        const char *file = path_join(&arena, root, *name);
        pid_t maker = (pid_t)strtol(*name + strlen(prefix), NULL, 10);
        struct stat status;
        if (lstat(file, &status) == 0 && status.st_uid == geteuid() && status.st_mtime >= since &&
            procfs_read(&arena, maker, "cmdline").length == 0)
            unlink(file);
    }
}

/* mkdtemp needs six Xs, and the path of a base's tree may have room for fewer. Returns 0, or an errno value. */
static int make_private_folder(char *path)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz012345";
    size_t end = strlen(path), first = end;
    while (first && path[first - 1] == 'X')
        first--;
    for (int tries = 0; tries < 100; tries++) {
        if (getrandom(path + first, end - first, 0) < 0)
            return errno;
        for (size_t i = first; i < end; i++)
            path[i] = letters[(unsigned char)path[i] % (sizeof letters - 1)];
        if (mkdir(path, 0700) == 0)
            return 0;
        if (errno != EEXIST)
            return errno;
    }
    return EEXIST;
}

typedef struct {
    const char *pattern;
    Sweeper *sweep;
} Cleaning;

/* The cleaner makes the folder itself, so there is no moment at which a kill would leave it behind. */
static void create_and_clean(int socket, const void *self)
{
    SCRATCH(arena);
    const Cleaning *cleaning = self;
    char *path = copy(&arena, cleaning->pattern), farewell = 0;
    time_t began = time(NULL);
    setsid();
    int cause = make_private_folder(path);
    send(socket, &cause, sizeof cause, MSG_NOSIGNAL);
    if (cause)
        return;
    send(socket, path, strlen(path), MSG_NOSIGNAL);
    bool was_killed = read(socket, &farewell, 1) != 1;
    /* A process between fork and exec does not show the path yet, so stop only after two scans in a row find none. */
    for (int quiet = 0, looks = 0; was_killed && quiet < 2 && looks < 500; looks++) {
        quiet = kill_users_of(path) ? 0 : quiet + 1;
        pause_microseconds(10000);
    }
    if (was_killed)
        remove_orphans_beside(path, began);
    if (was_killed && cleaning->sweep)
        cleaning->sweep(path);
    remove_tree(path);
}

const char *workspace_root(Arena *arena)
{
    /* valgrind's log names files in this folder and is read line by line, so the path must have no newline. */
    const char *root = getenv("TMPDIR");
    root = root && *root && !strchr(root, '\n') ? path_real(arena, root) : NULL;
    return root ? root : "/tmp";
}

static bool create(Arena *arena, Cleaning cleaning, Workspace *workspace, Error *error)
{
    char *path = copy(arena, cleaning.pattern);
    const char *root = path_folder(arena, path);
    *workspace = (Workspace){0};
    if (strlen(path) + NAME_MAX >= PATH_MAX)
        return FAIL(
            error,
            "TMPDIR has %zu bytes, which leaves no room for the names of files in it; set TMPDIR to a shorter path",
            strlen(root));
    if (!helper_start(&workspace->cleaner, "run-cleaner", create_and_clean, &cleaning, error))
        return false;
    int socket = workspace->cleaner.socket, cause = EIO;
    if (recv(socket, &cause, sizeof cause, MSG_WAITALL) > 0 && !cause &&
        recv(socket, path, strlen(path), MSG_WAITALL) > 0) {
        workspace->path = path;
        return true;
    }
    helper_stop(&workspace->cleaner);
    return FAIL(error, "cannot make a temporary folder in %s: %s", root, strerror(cause));
}

bool workspace_create(Arena *arena, Sweeper *sweep, Workspace *workspace, Error *error)
{
    return create(arena, (Cleaning){format(arena, "%s/profrun-XXXXXX", workspace_root(arena)), sweep}, workspace,
                  error);
}

bool workspace_create_as(Arena *arena, const char *pattern, Workspace *workspace, Error *error)
{
    return create(arena, (Cleaning){pattern, NULL}, workspace, error);
}

void workspace_remove(Workspace *workspace)
{
    if (workspace->cleaner.pid)
        send(workspace->cleaner.socket, "", 1, MSG_NOSIGNAL);
    helper_stop(&workspace->cleaner);
    if (workspace->path && path_taken(workspace->path))
        remove_tree(workspace->path);
    workspace->path = NULL;
}
