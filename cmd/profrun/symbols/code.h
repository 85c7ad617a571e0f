/* What machine code does, decoded from the start of each function. Addresses are as linked. */
#pragma once

#include "symbols/object.h"

typedef VECTOR(uint64_t) CodeAddresses;

/* A call or a jump. */
typedef struct {
    uint64_t from, to;
} Branch;
typedef VECTOR(Branch) Branches;

/* Iterates over the instructions of a range, which must begin at an instruction. Invalid bytes are skipped. */
typedef struct {
    Instruction instruction;

    /* Private: */
    const Processor *processor;
    const unsigned char *next;
    uint64_t address, left;
} CodeCursor;

/* The cursor is empty if the range is not all code, or if the processor is unknown. */
CodeCursor code_cursor_at(const Object *object, uint64_t address, uint64_t size);
bool code_cursor_next(CodeCursor *cursor);
/* The instruction at an address; or the next one, if the first is a landing pad such as `endbr64`. */
Instruction code_instruction_at(const Object *object, uint64_t address);
/* The .text section, split at the start of each function, so that padding and data cannot make a cursor lose the
 * boundaries of instructions. */
CodeRanges code_text_ranges(Arena *arena, const Object *object);
/* If the code at `address` begins with a jump through a pointer, as a PLT stub does, that pointer's address; or 0. */
uint64_t code_stub_slot(const Object *object, uint64_t address);

/* Whether the code at `address` calls or jumps to the imported function. Also true if the code cannot be decoded. */
bool code_calls_import(const Object *object, uint64_t address, uint64_t size, const char *import);
/* The calls and jumps in the ranges that go to one of the targets, directly or through a relocated pointer. */
Branches code_branches_to(Arena *arena, const Object *object, CodeRanges ranges, CodeAddresses targets);
/* Whether the function jumps back to its first instruction, and never calls it. */
bool code_loops_to_entry(const Object *object, const Symbol *function);
/* The addresses of the function's instructions that run once for each byte or word, such as `rep movsb`. */
CodeAddresses code_repeated_instructions(Arena *arena, const Object *object, const Symbol *function);
/* The file's constructors, destructors and IFUNC resolvers. The list may hold duplicates and zeros. */
CodeAddresses code_run_by_loader(Arena *arena, const Object *object);
