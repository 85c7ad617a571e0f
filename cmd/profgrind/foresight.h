/* Lets the forks of a suite's program share their translations. Most of a small test's time goes into translating the
 * suite's own code, which its parent never runs. So each fork notes what it has translated, and the parent translates
 * that too before it makes the next. A translation depends only on its address, so no count changes. */
#pragma once

#include "profgrind/core.h"

/* In a process that is about to fork for a test. */
void foresight_before_fork(ThreadId thread);
/* A block at that address is being translated, in a way that does not depend on the test. */
void foresight_note(Addr address);
