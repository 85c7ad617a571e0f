/* profrun takes signals from a descriptor, and its children start with what profrun was given. */
#pragma once

#include <signal.h>

#include "base/text.h"

/* Call first of all. It also plugs any standard stream that is closed, for profrun alone. */
void signals_remember(void);
/* Blocks every signal that can be forwarded, and returns a signalfd for them; or -1. */
int signals_open(void);
/* Closes that. From then on, the signals that ask profrun to end do end it. */
void signals_close(int signals);
/* For a child, as a Spawn's `before_exec`. */
void signals_restore(const void *unused);
/* Whether profrun was started with the signal ignored, as nohup does. */
bool signal_was_ignored(int number);
/* Lets a blocked signal act on profrun as it does by default. Returns if that does not end it. */
void signal_self(int number);
/* SIGINT, SIGTERM, SIGHUP and SIGQUIT. */
bool signal_asks_to_end(int number);
/* "SIGSEGV", or "signal 40" for one with no name. */
const char *signal_name(Arena *arena, int number);
