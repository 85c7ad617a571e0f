/* The blocks that the regions have allocated, and what those cost.
 *
 * A block has an origin: the stack that allocated it, in a scope. Origins add up bytes and blocks, which are later
 * charged to the line that called the allocator and to each call above it. So no frame pays for the heap.
 *
 * Each region also follows how much its own blocks hold, wherever they are freed. Its peak and what is unfreed do not
 * add up over time, so they are written apart from its accounts. */
#pragma once

#include "profgrind/frames.h"

typedef struct HeapBlock HeapBlock;

void heap_init(void);
/* `frame` is the allocator's, on the running thread. */
void heap_add(const Frame *frame, Addr address, ULong size);
/* Takes the block at that address out of the heap, for one of the next two. NULL if no region has allocated it. */
HeapBlock *heap_take(Addr address);
void heap_free(HeapBlock *block);
void heap_put_back(HeapBlock *block);
void heap_end_thread(void);

/* Charges the accounts with what has been allocated since the last time. */
void heap_drain(void);
/* A tentative account has allocated, and has been judged. */
void heap_note_helper(UInt region, bool counts);
/* Writes the region's peak and what is unfreed, as they would be if the program ended here. */
void heap_report(UInt region);
/* No block so far is the region's. */
void heap_forget(UInt region);
