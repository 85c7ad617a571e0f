/* All that profrun knows about a processor's machine code. On any other, it does without. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_CALL_LENGTH = 7,
    MAX_REFERENCE_LENGTH = 7,
    MAX_BRANCH_LENGTH = 11,
    MAX_STUB_LENGTH = 32,
    REGISTER_COUNT = 17
};
#define ANY_ADDRESS UINT64_MAX

typedef struct {
    const char *bytes;
    size_t length;
} Code;

typedef struct {
    unsigned machine;                  /* ELF's number for it */
    unsigned ifunc_relocation;         /* the type whose addend is a resolver's address */
    unsigned pc_register, sp_register; /* GDB's numbers. On entry, sp points at the return address. */
    unsigned result_register;          /* of a system call; it also points at a client request's arguments */
    unsigned dwarf_sp_register, dwarf_fp_register;
    unsigned char gdb_registers[REGISTER_COUNT]; /* by DWARF's numbers */
    Code client_request;                         /* what valgrind's macros run */
    Code signal_return;                          /* what a signal handler returns to */
    Code system_call, function_return;
    /* The length of a call instruction that ends where these MAX_CALL_LENGTH bytes end, or 0. */
    size_t (*call_length)(const unsigned char *bytes);
    /* The address that the instruction at `address` takes, or 0 if it takes none. */
    uint64_t (*referenced_address)(const unsigned char *bytes, uint64_t address);
    /* Where a call or a jump at `address` goes, or 0 if it is neither. If it goes through a pointer,
     * this is the pointer's address. It reads MAX_BRANCH_LENGTH bytes. */
    uint64_t (*branch_target)(const unsigned char *bytes, uint64_t address, bool *through_pointer);
    /* The same for a jump of any kind, conditional too. One through a register goes to ANY_ADDRESS. */
    uint64_t (*jump_target)(const unsigned char *bytes, uint64_t address, bool *through_pointer);
    /* The address from which the instruction at `address` loads a pointer, or 0. */
    uint64_t (*loaded_address)(const unsigned char *bytes, uint64_t address);
    /* Writes code for `address` that copies some memory to standard output and exits. Returns its length. */
    size_t (*write_and_exit)(unsigned char code[MAX_STUB_LENGTH], uint64_t address, uint64_t memory, uint32_t length);
    /* Each of these reads MAX_BRANCH_LENGTH bytes, which lie `offset` bytes into a function. */
    bool (*jumps_to_entry)(const unsigned char *bytes, uint64_t offset);
    bool (*calls_entry)(const unsigned char *bytes, uint64_t offset);
    bool (*is_repeated)(const unsigned char *bytes, uint64_t offset);
    /* Makes glibc choose the routines that every processor of this kind can run. */
    const char *baseline_tunables;
} Processor;

/* NULL for an unknown one. */
const Processor *processor_for(unsigned machine);
