/* The tree of call stacks that flame graphs and call trees show. With true stacks it is measured. Without them it is
 * inferred from the calls between functions, and says so. */
#pragma once

#include "analysis/summary.h"
#include "costs/metric.h"

typedef struct {
    Name name;
    uint32_t parent, first_child, next_sibling; /* 0 for none; frame 0 is the root */
    uint32_t depth;
    uint32_t owner; /* see Stacks */
    bool is_inlined;
    Count self, total;
} Frame;

typedef struct {
    VECTOR(Frame) frames; /* a parent comes before its children */
    bool is_inferred;     /* from calls between functions, since there were no true stacks */
    /* For each function of the costs, a number that it shares with the frames that show it: its item where stacks are
     * inferred, and otherwise its one frame. */
    const uint32_t *owner_of;
    Table index;
} Stacks;

/* The root's total is that of the costs, exactly. Siblings are in falling order of total. */
Stacks stacks_build(Arena *arena, const Summary *by_function, const Metric *metric);
/* The frame after this one, parents first; 0 at the end. */
uint32_t stacks_next(const Stacks *stacks, uint32_t frame, bool descend);

/* For building a tree: begin it, find or add frames, give them their self costs, and finish it. */
Stacks stacks_begin(Arena *arena);
uint32_t stacks_child(Arena *arena, Stacks *stacks, uint32_t parent, Name name, bool is_inlined);
void stacks_finish(Stacks *stacks);
