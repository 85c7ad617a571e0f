/* The processes that run under valgrind. Each stops at its start, after exec and after fork, until profrun
 * has attached to it. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

void supervisor_attach(Tracees *tracees, pid_t pid);
/* Answers the processes that have stopped, and forgets those that have ended. */
void supervisor_serve(Tracees *tracees);
void supervisor_close(Tracees *tracees);
/* Whether the pid is a vgdb of these. `is_reaped` says that it must not be signalled any more. */
bool supervisor_have_relay(Tracees *tracees, pid_t pid, bool is_reaped);

typedef enum { STEER_ON, STEER_OFF, STEER_DUMP } Steering;
/* Steers one process, or with pid 0 all in which late start is not waiting for the first call. Returns how many
 * obeyed; `late` gets those that did not answer by the deadline. */
size_t supervisor_steer(Tracees *tracees, pid_t pid, Steering steering, double deadline, Strings *late);
