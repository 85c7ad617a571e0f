/* What machine code does. Nothing is disassembled: every byte is tried as the start of the instruction that is
 * looked for. So none is missed, but the middle of another may now and then be taken for one. Addresses are as
 * linked. */
#pragma once

#include "symbols/object.h"

typedef VECTOR(uint64_t) CodeAddresses;

/* A call or a jump. */
typedef struct {
    uint64_t from, to;
} Branch;
typedef VECTOR(Branch) Branches;

/* Whether the code at `address` calls an imported function. True where that cannot be told. */
bool code_calls_import(const Object *object, uint64_t address, uint64_t size, const char *import);
/* Those in the code at `address` that go to one of the targets, directly or through the loader's table. */
Branches code_branches_to(Arena *arena, const Object *object, uint64_t address, uint64_t size, CodeAddresses targets);
/* Whether the function jumps back to its first instruction, and never calls it. */
bool code_loops_to_entry(const Object *object, const Symbol *function);
/* Those that run once for each byte or word, such as `rep movsb`. */
CodeAddresses code_repeated_instructions(Arena *arena, const Object *object, const Symbol *function);
/* The file's constructors, destructors and IFUNC resolvers. Some may be there twice, or be 0. */
CodeAddresses code_run_by_loader(Arena *arena, const Object *object);
/* MAX_BRANCH_LENGTH bytes at an offset into some code, with zeros after its end. */
const unsigned char *code_padded(const unsigned char *code, uint64_t size, uint64_t offset,
                                 unsigned char spare[MAX_BRANCH_LENGTH]);
