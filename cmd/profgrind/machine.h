/* All that the tool knows of the processor: x86-64, where a call pushes its return address. */
#pragma once

#include <stddef.h>

#include "profgrind/core.h"

#include "libvex_guest_amd64.h"

typedef VexGuestAMD64State Registers;

enum { RETURN_ADDRESS_SIZE = 8, SYSTEM_CALL_LENGTH = 2 };
/* Where a ucontext_t has the start and the size of its stack. */
enum { CONTEXT_STACK_START = 16, CONTEXT_STACK_SIZE = 32 };

static inline Addr stack_pointer(const Registers *registers)
{
    return registers->guest_RSP;
}

static inline Addr first_argument(ThreadId thread)
{
    Addr value;
    VG_(get_shadow_regs_area)(thread, (UChar *)&value, 0, offsetof(Registers, guest_RDI), sizeof value);
    return value;
}

/* At a function's entry; 0 if it cannot be read. */
static inline Addr return_address(Addr sp)
{
    Addr back = 0;
    read_program(sp, &back, sizeof back);
    return back;
}
