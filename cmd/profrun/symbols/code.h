/* What machine code does, decoded from the start of each function. Addresses are as linked. */
#pragma once

#include "symbols/object.h"

typedef VECTOR(uint64_t) CodeAddresses;

/* A call or a jump. */
typedef struct {
    uint64_t from, to;
} Branch;
typedef VECTOR(Branch) Branches;

/* Goes through the instructions of some code, which must begin with one. Bytes that are none are passed over. */
typedef struct {
    Instruction instruction;

    /* Private: */
    const Processor *processor;
    const unsigned char *next;
    uint64_t address, left;
} CodeCursor;

/* It finds nothing if that is not all code, or the processor is unknown. */
CodeCursor code_cursor_at(const Object *object, uint64_t address, uint64_t size);
bool code_cursor_next(CodeCursor *cursor);
/* The instruction at an address; or, if that is a landing pad, the next. */
Instruction code_instruction_at(const Object *object, uint64_t address);
/* The .text section, cut at the start of each function, so that padding and data cannot lead a cursor astray. */
CodeRanges code_stretches(Arena *arena, const Object *object);
/* The pointer through which the code at an address jumps at once, as a stub in the PLT does; or 0. */
uint64_t code_stub_slot(const Object *object, uint64_t address);

/* Whether the code at `address` calls an imported function. True where that cannot be told. */
bool code_calls_import(const Object *object, uint64_t address, uint64_t size, const char *import);
/* Those in the ranges that go to one of the targets, directly or through the loader's table. */
Branches code_branches_to(Arena *arena, const Object *object, CodeRanges ranges, CodeAddresses targets);
/* Whether the function jumps back to its first instruction, and never calls it. */
bool code_loops_to_entry(const Object *object, const Symbol *function);
/* Those that run once for each byte or word, such as `rep movsb`. */
CodeAddresses code_repeated_instructions(Arena *arena, const Object *object, const Symbol *function);
/* The file's constructors, destructors and IFUNC resolvers. Some may be there twice, or be 0. */
CodeAddresses code_run_by_loader(Arena *arena, const Object *object);
