/* Runs the engine's command once, with profrun's streams and terminal, and forwards signals to it. launch_run returns
 * only when every measured process has ended, background ones included. After that, the signals that ask profrun to end
 * are no longer blocked. */
#pragma once

#include "base/error.h"
#include "launch/procfs.h"

typedef enum {
    PROCESS_OTHER,    /* the program's, but not measured: it may outlive profrun */
    PROCESS_MEASURED, /* profrun waits for it */
    PROCESS_ENGINES,  /* a helper of the engine or of profrun: it is neither signalled nor waited for */
} ProcessRole;

/* How an engine follows the run. Every function but `role_of` may be NULL. */
typedef struct {
    void *self;
    int fd; /* readable when there is work; or 0 */

    /* Called when `fd` is readable, a few times each second, and once after the program has ended. It returns false to
     * have the program ended. */
    bool (*serve)(void *self);
    void (*reaped)(void *self, pid_t pid);
    void (*before_kill)(void *self);
    ProcessRole (*role_of)(void *self, pid_t pid);
    bool ignores_stop;                  /* start the command with SIGTSTP ignored, since it mishandles that */
    void (*before_exec)(void *self);    /* runs in the child that becomes the command */
    bool (*has_finished)(void *self);   /* nothing more would count, however long the program ran */
    double (*restarted_at)(void *self); /* when the time-out was last restarted; or 0 */
} Watcher;

typedef struct {
    Strings environment;
    const char *cwd, *input; /* either may be NULL */
    double timeout;
    bool shows_clock;
    int output, errors; /* as in a Spawn */
    pid_t cleaner;      /* the workspace's helper, which is not one of the program's processes */
    void (*say)(const char *message);
} Launch;

typedef struct {
    pid_t pid;
    int status; /* as waitpid gives it */
    bool timed_out;
    bool interrupted;  /* a signal asked profrun to end */
    bool had_finished; /* the watcher's has_finished was true before the program could see that signal */
    bool left_waiting; /* background processes were still running, and profrun ended them */
    double seconds;
} Outcome;

bool launch_run(const Launch *launch, Strings command, const Watcher *watcher, Outcome *outcome, Error *error);
