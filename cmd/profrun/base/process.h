/* Starting other programs. Nothing goes through a shell. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

/* For a standard stream. Any other value is a descriptor above 2, or 2 itself. */
enum { STREAM_INHERIT = 0, STREAM_NULL = -1 };

typedef struct {
    const char *const *argv; /* argv[0] is looked up in profrun's own PATH, unless `path` is set */
    const char *path;
    Strings environment; /* none: profrun's own */
    const char *cwd;
    int input, output, errors;
    bool own_session;                      /* out of reach of the terminal's signals */
    void (*before_exec)(const void *self); /* runs in the child */
    const void *self;
} Spawn;

/* The child dies with profrun. Returns -1 if it could not be started. */
pid_t process_start(const Spawn *spawn, Error *error);
/* Returns its status as waitpid gives it. */
int process_wait(pid_t pid);
/* Runs a helper to its end, and returns whether it succeeded. `output` gets both of its streams. */
bool process_output(Arena *arena, const char *const *argv, Strings environment, const char *cwd, const char **output);
typedef struct {
    int status; /* as waitpid gives it */
    const char *output, *errors;
    size_t output_length; /* it may hold zero bytes */
} Captured;
/* Runs a helper to its end, with no input. Fails only if it cannot be started. With `joins`, `output` gets both of
 * its streams. */
bool process_capture(Arena *arena, Spawn spawn, bool joins, Captured *captured, Error *error);
/* "status 2" or "signal 9", from what waitpid gives. */
const char *process_ending(Arena *arena, int status);
/* The strings as a NULL-terminated array. */
const char **as_argv(Arena *arena, Strings strings);
/* Looks a command up as execvp would, in the folders of `search`, from `cwd`. Both may be NULL. */
const char *find_command(Arena *arena, const char *name, const char *search, const char *cwd, Error *error);
