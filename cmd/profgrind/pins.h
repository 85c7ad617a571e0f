/* Gives the program the same answers in every run, where the system's would move its counts. */
#pragma once

#include "profgrind/core.h"

/* Before the program's first instruction. */
void pins_begin(ThreadId thread);
/* After a system call. It may change what that has returned. */
void pins_after_call(ThreadId thread, UInt number, const UWord *arguments, SysRes result);
