/* Lets the forks of a suite's program share their translations. Most of a small test's time goes into translating the
 * suite's own code, which the parent never runs. So each fork notes the addresses that it translates, and the parent
 * translates them too before the next fork. A translation depends only on its address, so no count changes. */
#pragma once

#include "profgrind/core.h"

/* Translates what earlier forks have noted. Call it before forking for a test. */
void foresight_before_fork(ThreadId thread);
/* Notes a block that is being translated. Its instrumentation must not depend on the test. */
void foresight_note(Addr address);
