/* profrun reads signals from a signalfd. Its children start with the signal mask and dispositions that profrun itself
 * was started with. */
#pragma once

#include <signal.h>

#include "base/text.h"

/* Saves the signal mask and the ignored signals, so call it first of all. It also opens /dev/null for any standard
 * stream that is closed; children still find that stream closed. */
void signals_remember(void);
/* Blocks every signal that can be forwarded, and returns a signalfd for them; or -1. */
int signals_open(void);
/* Closes the signalfd, unless it is -1, and unblocks the signals that ask profrun to end. */
void signals_close(int signals);
/* Restores what signals_remember saved. It is for a child, as a Spawn's `before_exec`. */
void signals_restore(const void *unused);
/* Whether profrun was started with the signal ignored, as nohup does. */
bool signal_was_ignored(int number);
/* Raises a blocked signal in profrun, with its default action. Returns if the signal does not end profrun. */
void signal_self(int number);
/* SIGINT, SIGTERM, SIGHUP and SIGQUIT. */
bool signal_asks_to_end(int number);
/* "SIGSEGV", or "signal 40" for one with no name. */
const char *signal_name(Arena *arena, int number);
