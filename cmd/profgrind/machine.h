/* All that the tool knows of the processor: x86-64 or AArch64.
 *
 * A frame is identified by the address of its return address, just below its caller's stack pointer. AArch64 keeps the
 * return address in a register, so there the tool acts as if each call had pushed it. UNPUSHED is the size of that
 * imagined push: 8 on AArch64, and 0 on x86-64. */
#pragma once

#include <stddef.h>

#include "profgrind/core.h"
#include "pub_tool_vkiscnums.h"

enum { RETURN_ADDRESS_SIZE = 8 };
/* Where a ucontext_t has the start and the size of its stack. */
enum { CONTEXT_STACK_START = 16, CONTEXT_STACK_SIZE = 32 };

#ifdef VGA_arm64
#include "libvex_guest_arm64.h"

typedef VexGuestARM64State Registers;
#define REGISTER(x86_64, aarch64) offsetof(Registers, guest_##aarch64)
enum { UNPUSHED = RETURN_ADDRESS_SIZE, SYSTEM_CALL_LENGTH = 4 };
#else
#include "libvex_guest_amd64.h"

typedef VexGuestAMD64State Registers;
#define REGISTER(x86_64, aarch64) offsetof(Registers, guest_##x86_64)
enum { UNPUSHED = 0, SYSTEM_CALL_LENGTH = 2 };
#endif

enum {
    STACK_POINTER = REGISTER(RSP, XSP),
    FRAME_POINTER = REGISTER(RBP, X29),
    RESULT_REGISTER = REGISTER(RAX, X0),
    /* How many more blocks the thread runs before its time slice ends. */
    SLICE_COUNTER = offsetof(Registers, host_EvC_COUNTER),
};

/* Arguments are numbered from 1. */
static inline UInt argument_register(UInt number)
{
    static const UInt offsets[] = {REGISTER(RDI, X0), REGISTER(RSI, X1), REGISTER(RDX, X2), REGISTER(RCX, X3)};
    return offsets[number - 1];
}

static inline UWord register_in(const Registers *registers, UInt offset)
{
    return *(const UWord *)((const char *)registers + offset);
}

static inline UWord register_of(ThreadId thread, UInt offset)
{
    UWord value;
    VG_(get_shadow_regs_area)(thread, (UChar *)&value, 0, offset, sizeof value);
    return value;
}

static inline void set_register(ThreadId thread, UInt offset, UWord value)
{
    VG_(set_shadow_regs_area)(thread, 0, offset, sizeof value, (const UChar *)&value);
}

static inline Addr stack_pointer(const Registers *registers)
{
    return register_in(registers, STACK_POINTER);
}

/* Valid at a function's entry, where `sp` is its frame's. Returns 0 if the stack cannot be read. */
static inline Addr return_address(ThreadId thread, Addr sp)
{
    Addr back = UNPUSHED ? register_of(thread, REGISTER(RAX, X30)) : 0;
    if (!UNPUSHED)
        read_program(sp, &back, sizeof back);
    return back;
}

/* Checks an instruction that valgrind reports as a call. On AArch64 it may be a plain branch. */
static inline bool is_real_call(Addr address)
{
    enum { OPCODE_SHIFT = 26, PLAIN_BRANCH = 5 };
    UInt instruction = 0;
    return !UNPUSHED || !read_program(address, &instruction, sizeof instruction) ||
           instruction >> OPCODE_SHIFT != PLAIN_BRANCH;
}

/* Whether the instruction that ends at `end` is a jump through a register. No direct jump within a function ends in the
 * same bytes. */
static inline bool is_register_jump(Addr end)
{
#ifdef VGA_arm64
    static const UInt mask = 0xfffffc1f, pattern = 0xd61f0000;
    UInt code = 0;
#else
    static const UShort mask = 0xf8ff, pattern = 0xe0ff;
    UShort code = 0;
#endif
    return read_program(end - sizeof code, &code, sizeof code) && (code & mask) == pattern;
}

typedef struct {
    Int folder;
    Addr path;
    UWord flags;
} OpenArguments;

/* AArch64 has openat, but no open. */
static inline bool is_open_call(UInt number)
{
#ifdef VGA_amd64
    if (number == __NR_open)
        return true;
#endif
    return number == __NR_openat;
}

/* Whether the system call only looks a file up, as stat and access do. If so, `call` gets its folder and path. */
static inline bool is_lookup_call(UInt number, const UWord *arguments, OpenArguments *call)
{
    *call = (OpenArguments){VKI_AT_FDCWD, arguments[0], 0};
#ifdef VGA_amd64
    if (number == __NR_stat || number == __NR_lstat || number == __NR_access)
        return true;
#endif
    *call = (OpenArguments){(Int)arguments[0], arguments[1], 0};
    return number == __NR_newfstatat || number == __NR_statx || number == __NR_faccessat || number == __NR_faccessat2;
}

static inline OpenArguments open_arguments(UInt number, const UWord *arguments)
{
    return number == __NR_openat ? (OpenArguments){(Int)arguments[0], arguments[1], arguments[2]}
                                 : (OpenArguments){VKI_AT_FDCWD, arguments[0], arguments[1]};
}
