/* The tree of call stacks that flame graphs and call trees show. true_stacks.h builds it from measured stacks, and
 * inferred_stacks.h from the calls between functions. Siblings are in falling order of total, and a frame without cost
 * is nobody's child. */
#pragma once

#include "analysis/summary.h"
#include "costs/metric.h"

typedef struct {
    Name name;
    Name file, object; /* tell namesakes apart; NULL in true stacks, whose callers have only names */
    uint32_t parent, first_child, next_sibling; /* 0 for none; frame 0 is the root */
    uint32_t depth;
    uint32_t owner;          /* see Stacks */
    uint32_t function;       /* the function of the costs that it shows or that holds its copy; or NO_ROW */
    const SourceFrame *copy; /* only from stacks_with_inlined; or NULL */
    bool is_inlined;
    Count self, total;
} Frame;

typedef struct {
    VECTOR(Frame) frames; /* a parent comes before its children */
    bool is_inferred;     /* from calls between functions, since there were no true stacks */
    bool lacks_calls;     /* some true stacks were deeper than `stacks`, and their middle is left out */
    /* For each function of the costs, a number that it shares with the frames that show it: its item where stacks are
     * inferred, and otherwise its one frame. */
    const uint32_t *owner_of;
    Table index;
} Stacks;

/* The frame after this one, parents first; 0 at the end. */
uint32_t stacks_next(const Stacks *stacks, uint32_t frame, bool descend);

/* For building a tree: begin it, find or add frames, give them their self costs, and finish it. */
Stacks stacks_begin(Arena *arena);
/* The child that shows the same code as `like`. */
uint32_t stacks_child(Arena *arena, Stacks *stacks, uint32_t parent, const Frame *like);
void stacks_add_self(Stacks *stacks, uint32_t frame, Count self);
void stacks_finish(Stacks *stacks);
