/* Keeps a replay out of the results.
 *
 * callgrind charges an instruction for each parking, and may dump at a replayed call. Where a region could see either,
 * the replay is fenced in by two dumps, and the collector throws away what lies between them. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

typedef struct {
    bool is_open;
    bool has_roles;        /* a region's function is among the calls that are made up */
    int64_t blocks_at_end; /* callgrind's count, if no other thread runs meanwhile */
} Fence;

/* The thread has just stopped, with `steps_left` parkings before it. */
Fence fence_open(Tracees *tracees, Tracee *tracee, size_t steps_left, bool has_roles);
/* Steps are left if a signal has cut the replay short. */
void fence_close(Tracees *tracees, Tracee *tracee, Fence *fence, size_t steps_left);
