/* Starting other programs. Nothing goes through a shell. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

/* Values for a Spawn's `input`, `output` and `errors`. Any other value is a descriptor, which must be 2 or higher. */
enum { STREAM_INHERIT = 0, STREAM_NULL = -1 };

typedef struct {
    const char *const *argv; /* argv[0] is looked up in profrun's own PATH, unless `path` is set */
    const char *path;
    Strings environment; /* if zeroed, the child inherits profrun's */
    const char *cwd;
    int input, output, errors;
    bool own_session;                      /* so that the terminal's signals do not reach the child */
    void (*before_exec)(const void *self); /* runs in the child */
    const void *self;
} Spawn;

/* The child dies with profrun. Returns -1 if it could not be started. */
pid_t process_start(const Spawn *spawn, Error *error);
/* Returns the child's status, as waitpid gives it. */
int process_wait(pid_t pid);
/* Runs a program to its end, and returns whether it exited with status 0. `output` gets its stdout and stderr. */
bool process_output(Arena *arena, const char *const *argv, Strings environment, const char *cwd, const char **output);
typedef struct {
    int status; /* as waitpid gives it */
    const char *output, *errors;
    size_t output_length; /* `output` may hold zero bytes */
} Captured;
/* Runs a program to its end, with no input. Fails only if the program cannot be started. With `joins`, `output` gets
 * stderr as well as stdout. */
bool process_capture(Arena *arena, Spawn spawn, bool joins, Captured *captured, Error *error);
/* "status 2" or "signal 9", from what waitpid gives. */
const char *process_ending(Arena *arena, int status);
/* The strings as a NULL-terminated array. */
const char **as_argv(Arena *arena, Strings strings);
/* Looks a command up as execvp would. `search` is a value of PATH, and `cwd` the working folder; both may be NULL. */
const char *find_command(Arena *arena, const char *name, const char *search, const char *cwd, Error *error);
