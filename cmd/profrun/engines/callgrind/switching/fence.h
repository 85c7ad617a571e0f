/* Keeps a replay out of the results.
 *
 * callgrind charges an instruction for each parking (see replay.h), and may dump at a replayed call. A fence is a pair
 * of dumps, one before the replay and one after. It is used where a region could see either effect, and the collector
 * throws away what lies between them. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

typedef struct {
    bool is_open;
    bool has_roles;        /* a region's function is among the replayed calls */
    int64_t blocks_at_end; /* callgrind's count of blocks after the replay, if no other thread runs meanwhile */
} Fence;

/* The thread has just stopped, and has `steps_left` parkings still to do. */
Fence fence_open(Tracees *tracees, Tracee *tracee, size_t steps_left, bool has_roles);
/* `steps_left` is above 0 if a signal has cut the replay short. */
void fence_close(Tracees *tracees, Tracee *tracee, Fence *fence, size_t steps_left);
