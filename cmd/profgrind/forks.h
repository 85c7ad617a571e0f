/* Starts a suite's program once, and forks it for each test.
 *
 * The program is started with a filter that stands for any test. At `main` it asks profrun for the real one, which
 * takes that argument's place. A process that does not fork gets its filter in the same way, so the two have the same
 * stack and heap, and the same counts. The parent never goes on into `main`. */
#pragma once

#include "profgrind/core.h"

/* The files that are open now count as the process's standard streams. */
void forks_note_streams(void);
/* After a system call that has succeeded. */
void forks_check_call(UInt number, const UWord *arguments);
/* Whether a child would share nothing with this process but those streams. */
bool forks_are_safe(void);
/* At the entry of `main`. It returns only in a process that is to run a test. */
void forks_serve(void);
