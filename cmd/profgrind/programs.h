/* The programs that a region starts. The tool follows such a program through its exec, and passes it options that say
 * which regions it is in. profrun holds back its counts until its parent has waited for it inside those regions. */
#pragma once

#include "profgrind/core.h"

/* Returns whether the option is one that a parent passes on. */
bool programs_take_option(const char *option);
/* Before a program's first instruction. */
void programs_begin(ThreadId thread);
/* In the child. */
void programs_after_fork(void);
/* After a system call that has succeeded. */
void programs_check_call(UInt number, const UWord *arguments, UWord result);
