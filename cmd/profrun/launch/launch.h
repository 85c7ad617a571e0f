/* Runs the engine's command once, in profrun's place: same streams, terminal and signals. It returns only when every
 * measured process has ended, background ones included. From then on, a signal that asks profrun to end ends it. */
#pragma once

#include "base/error.h"
#include "launch/procfs.h"

typedef enum {
    PROCESS_OTHER,    /* the program's, but not measured: it may outlive profrun */
    PROCESS_MEASURED, /* profrun waits for it */
    PROCESS_ENGINES,  /* the engine's own helper: left alone */
} ProcessRole;

/* How an engine follows the run. Every function but `role_of` may be NULL. */
typedef struct {
    void *self;
    int fd; /* readable when there is work; or 0 */

    /* Also called a few times each second, and once after the end. False asks for the program to be ended. */
    bool (*serve)(void *self);
    void (*reaped)(void *self, pid_t pid);
    void (*before_kill)(void *self);
    ProcessRole (*role_of)(void *self, pid_t pid);
    bool ignores_stop;                  /* the command cannot be stopped by SIGTSTP, and stumbles over it */
    void (*before_exec)(void *self);    /* runs in the child that becomes the command */
    bool (*has_finished)(void *self);   /* nothing more would count, however long the program ran */
    double (*restarted_at)(void *self); /* when the time-out last began anew; or 0 */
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
    bool had_finished; /* the watcher said so, before the program could see that signal */
    bool left_waiting; /* background processes were ended before their time */
    double seconds;
} Outcome;

bool launch_run(const Launch *launch, Strings command, const Watcher *watcher, Outcome *outcome, Error *error);
