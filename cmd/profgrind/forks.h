/* Starts a suite's program once, and forks it for each test.
 *
 * The program is started with a placeholder as its test filter. At `main` the tool asks profrun for the real filter,
 * and puts it in that argument's place. A process that does not fork gets its filter in the same way, so it has the
 * same stack, heap and counts as a fork would. The parent of the forks never runs `main`. */
#pragma once

#include "profgrind/core.h"

/* The files that are open now count as the process's standard streams. */
void forks_note_streams(void);
/* After a system call that has succeeded. */
void forks_check_call(UInt number, const UWord *arguments);
/* Whether a child would share nothing with this process but the standard streams. */
bool forks_are_safe(void);
/* At the entry of `main`. It returns only in a process that is to run a test. */
void forks_serve(void);
