/* The processes that run under valgrind. Each stops at its start, after exec and after fork, until profrun
 * has attached to it. */
#pragma once

#include "engines/callgrind/image.h"

void images_attach(Images *images, pid_t pid);
/* Answers the processes that have stopped, and forgets those that have ended. */
void images_serve(Images *images);
void images_close(Images *images);
/* Whether the pid is a vgdb of these. `is_reaped` says that it must not be signalled any more. */
bool images_have_relay(Images *images, pid_t pid, bool is_reaped);

typedef enum { STEER_ON, STEER_OFF, STEER_DUMP } Steering;
/* Steers one process, or with pid 0 all in which late start is not waiting for the first call. Returns how many
 * obeyed; `late` gets those that did not answer by the deadline. */
size_t images_steer(Images *images, pid_t pid, Steering steering, double deadline, Strings *late);
