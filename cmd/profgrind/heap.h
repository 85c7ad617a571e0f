/* The blocks that the regions have allocated, and what those cost.
 *
 * A block's origin is the stack that allocated it, together with its scope. Each origin adds up its bytes and blocks,
 * which are later charged to the line that called the allocator and to each call above it. So counting the heap adds no
 * work to calls and returns.
 *
 * Each region also tracks the live size of its own blocks, wherever they are freed. Its peak and its unfreed bytes
 * cannot be summed over time, so they are written separately from its accounts. */
#pragma once

#include "profgrind/frames.h"

typedef struct HeapBlock HeapBlock;

void heap_init(void);
/* `frame` is the allocator's, on the running thread. */
void heap_add(const Frame *frame, Addr address, ULong size);
/* Removes the block at that address; pass it on to heap_free or heap_put_back. NULL if no region allocated it. */
HeapBlock *heap_take(Addr address);
void heap_free(HeapBlock *block);
void heap_put_back(HeapBlock *block);
void heap_end_thread(void);

/* Charges the accounts with what has been allocated since the last time. */
void heap_drain(void);
/* Records whether a helper thread that has allocated turned out to count for the region. */
void heap_note_helper(UInt region, bool counts);
/* Writes the region's peak and what is unfreed, as they would be if the program ended here. */
void heap_report(UInt region);
/* Resets the region's peak, and ignores all blocks that it has allocated so far. */
void heap_forget(UInt region);
