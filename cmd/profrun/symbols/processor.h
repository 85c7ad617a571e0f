/* All that profrun knows about a processor's machine code. On a processor that has no row in processor.c, the features
 * that need to read machine code are left out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_CALL_LENGTH = 7, MAX_INSTRUCTION_LENGTH = 15, MAX_STUB_LENGTH = 32, REGISTER_COUNT = 17 };

typedef enum {
    INSTRUCTION_OTHER,
    INSTRUCTION_CALL,
    INSTRUCTION_JUMP,          /* conditional or not */
    INSTRUCTION_TAKES_ADDRESS, /* it computes a PC-relative address */
    INSTRUCTION_LOADS_POINTER,
    INSTRUCTION_HAS_CONSTANT, /* it has an immediate that is wide enough for an address */
    INSTRUCTION_REPEATS,      /* it runs once for each byte or word, as `rep movsb` does */
    INSTRUCTION_OF_AVX_512,   /* valgrind cannot run it */
    INSTRUCTION_LANDING_PAD,  /* it only marks where an indirect branch may go, as `endbr64` does */
} InstructionKind;

typedef struct {
    uint64_t address;
    size_t length; /* 0 if the bytes are not a valid instruction */
    InstructionKind kind;
    uint64_t operand;     /* the address or the constant; 0 if it has none, or a register decides it */
    bool through_pointer; /* a call or a jump goes to what is stored at `operand` */
} Instruction;

typedef struct {
    const char *bytes;
    size_t length;
} Code;

typedef struct {
    unsigned machine;                  /* ELF's number for it */
    unsigned ifunc_relocation;         /* the type whose addend is a resolver's address */
    unsigned pc_register, sp_register; /* GDB's numbers. On entry, sp points at the return address. */
    unsigned result_register;          /* has a system call's result, or the address of a client request's arguments */
    unsigned dwarf_sp_register, dwarf_fp_register;
    unsigned char gdb_registers[REGISTER_COUNT]; /* GDB's number for each register, indexed by DWARF's */
    Code client_request;                         /* what valgrind's macros run */
    Code signal_return;                          /* what a signal handler returns to */
    Code system_call, function_return;
    /* The instruction that begins these bytes, which lie at `address`. */
    Instruction (*decode)(const unsigned char *bytes, size_t size, uint64_t address);
    /* The length of a call instruction that ends where these MAX_CALL_LENGTH bytes end, or 0. Code cannot be decoded
     * backwards, so this is a guess, for where the function's start is not known. */
    size_t (*call_length)(const unsigned char *bytes);
    /* Whether these bytes are an instruction that reads the clock. */
    bool (*reads_clock)(const unsigned char *bytes, size_t length);
    /* Writes code for `address` that copies some memory to standard output and exits. Returns its length. */
    size_t (*write_and_exit)(unsigned char code[MAX_STUB_LENGTH], uint64_t address, uint64_t memory, uint32_t length);
    /* Makes glibc choose the routines that every processor of this kind can run. */
    const char *baseline_tunables;
} Processor;

/* NULL for an unknown one. */
const Processor *processor_for(unsigned machine);
