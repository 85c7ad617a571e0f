/* Pins answers from the system that would otherwise vary between runs or machines, and change the counts: the stack's
 * address, the number of processors, and the keys of Rust's hash maps. */
#pragma once

#include "profgrind/core.h"

/* Before the program's first instruction. */
void pins_begin(ThreadId thread);
/* Called after a system call, whose result it may change. */
void pins_after_call(ThreadId thread, UInt number, const UWord *arguments, SysRes result);
