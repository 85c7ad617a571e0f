/* The options on valgrind's command line that are the same for every tool. Call command_begin first and command_end
 * last. The tool's own options and the other functions go between, in any order. */
#pragma once

#include "engines/job.h"
#include "engines/valgrind/valgrind.h"

Strings command_begin(Arena *arena, const Valgrind *valgrind, const char *tool);
void command_add_if(Arena *arena, Strings *command, bool wanted, const char *spaced_options);
/* The verbose log, on log_descriptor(), and each process's output as out.PID in the workspace. */
void command_add_output(Arena *arena, Strings *command, const char *tool, const char *workspace);
/* Gives each process a gdbserver, if there is a vgdb. */
void command_add_vgdb(Arena *arena, Strings *command, const Valgrind *valgrind, bool follows_exec,
                      const char *workspace);
/* Follows exec, except into what the profile skips. */
void command_add_children(const Job *job, Strings *command);
/* The main thread's stack, the profile's own options, and the program's command, with a script's interpreter first. */
void command_end(const Job *job, Strings *command);
