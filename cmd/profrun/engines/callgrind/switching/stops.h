/* What profrun does when a process under callgrind stops: at its start, at a breakpoint, at a signal, or because it is
 * steered. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* For the supervisor, whose `self` is the Tracees. */
extern const Handlers tracee_handlers;

typedef enum { STEER_ON, STEER_OFF, STEER_DUMP } Steering;
/* Steers one process, or with pid 0 every process in which late start is not armed. Returns how many obeyed; `late`
 * gets the pids of those that did not answer by the deadline. */
size_t tracees_steer(Tracees *tracees, pid_t pid, Steering steering, double deadline, Strings *late);
