/* DHAT's file: for each call stack that allocated, how much. */
#pragma once

#include "base/error.h"
#include "costs/events.h"

/* As in HEAP_EVENTS. */
enum { HEAP_BYTES, HEAP_BLOCKS, HEAP_PEAK, HEAP_UNFREED, HEAP_EVENT_COUNT };

/* The most frames that valgrind records. */
enum { MAX_STACK_DEPTH = 500 };

/* A call in progress. DHAT gives the address of the call's last byte. */
typedef struct {
    uint64_t address;
    const char *name;   /* of the real function, as valgrind demangles it */
    const char *object; /* given only where there is no line; or NULL */
    Name file;          /* with `line`, of the innermost inlined function; or NULL */
    Name function_file; /* the file in which the real function has the call; or NULL */
    uint32_t line;
} HeapFrame;

typedef struct {
    VECTOR(uint32_t) frames; /* innermost first, each an index into the file's; direct recursion is one frame */
    size_t depth;            /* with recursion */
    Count counts[HEAP_EVENT_COUNT];
} HeapStack;

typedef struct {
    VECTOR(HeapFrame) frames;
    VECTOR(HeapStack) stacks;
    Count peak_time, end_time; /* in instructions */
} HeapFile;

bool heap_file_read(Arena *arena, const char *path, HeapFile *file, Error *error);
/* Subtracts the counts that a forked child inherited from its parent. `inherited` is the snapshot taken at the fork. */
void heap_file_subtract(HeapFile *child, const HeapFile *inherited);
