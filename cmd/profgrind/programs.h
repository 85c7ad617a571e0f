/* The programs that a region starts. One is followed through its exec, and told by options which regions it is in.
 * profrun holds its counts back until its parent has waited for it inside those regions. */
#pragma once

#include "profgrind/core.h"

/* Returns whether the option is one of those. */
bool programs_take_option(const char *option);
/* Before a program's first instruction. */
void programs_begin(ThreadId thread);
/* In the child. */
void programs_after_fork(void);
/* After a system call that has succeeded. */
void programs_check_call(UInt number, const UWord *arguments, UWord result);
