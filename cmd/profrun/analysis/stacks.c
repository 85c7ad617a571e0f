#include "analysis/stacks.h"

typedef struct {
    Name name, file, object;
    uint32_t parent, is_inlined;
} FrameKey;

Stacks stacks_begin(Arena *arena)
{
    Stacks stacks = {.index = TABLE(FrameKey, FrameKey)};
    PUSH(arena, stacks.frames, (Frame){.name = intern("all"), .function = NO_ROW});
    return stacks;
}

uint32_t stacks_child(Arena *arena, Stacks *stacks, uint32_t parent, const Frame *like)
{
    FrameKey key = {like->name, like->file, like->object, parent, like->is_inlined};
    uint32_t frame = 1 + table_add(arena, &stacks->index, &key);
    uint32_t depth = stacks->frames.items[parent].depth + 1;
    if (frame == stacks->frames.count)
        PUSH(arena, stacks->frames,
             (Frame){like->name, like->file, like->object, parent, .depth = depth, .owner = frame,
                     .function = like->function, .copy = like->copy, .is_inlined = like->is_inlined});
    return frame;
}

void stacks_add_self(Stacks *stacks, uint32_t frame, Count self)
{
    counts_add(&AT(stacks->frames, frame)->self, &self, 1);
}

static int compare_frames(const void *a_pointer, const void *b_pointer)
{
    const Frame *a = *(Frame *const *)a_pointer, *b = *(Frame *const *)b_pointer;
    int order = a->total != b->total ? ORDER(a->total, b->total) : strcmp(b->name, a->name);
    return order ? order : ORDER(b, a);
}

void stacks_finish(Stacks *stacks)
{
    SCRATCH(scratch);
    Frame *frames = stacks->frames.items;
    VECTOR(Frame *) rising = {0};
    for (size_t i = stacks->frames.count; i-- > 1;) {
        frames[i].total = count_sum(frames[i].total, frames[i].self);
        frames[frames[i].parent].total = count_sum(frames[frames[i].parent].total, frames[i].total);
        if (frames[i].total)
            PUSH(&scratch, rising, &frames[i]);
    }
    SORT(rising, compare_frames);
    EACH (frame, rising) {
        (*frame)->next_sibling = frames[(*frame)->parent].first_child;
        frames[(*frame)->parent].first_child = (uint32_t)(*frame - frames);
    }
}

uint32_t stacks_next(const Stacks *stacks, uint32_t frame, bool descend)
{
    const Frame *frames = stacks->frames.items;
    if (descend && frames[frame].first_child)
        return frames[frame].first_child;
    while (frame && !frames[frame].next_sibling)
        frame = frames[frame].parent;
    return frames[frame].next_sibling;
}
