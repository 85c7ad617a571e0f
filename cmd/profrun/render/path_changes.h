/* What changed on each path of a flame graph. A path is the names of its frames as an outline has them, so it lasts
 * through clones, renames, and a change in what is inlined. Only namesakes are told apart by their files. */
#pragma once

#include "analysis/stacks.h"
#include "gate/diff.h"

typedef struct {
    const Stacks *stacks;
    const Costs *costs; /* that its frames refer to */
} Paths;

/* For each of the new frames: its path's total on both sides. `change` gives the renames. */
Change *changes_by_path(Arena *arena, Paths old, Paths new, const RegionChange *change);
/* For an old side without stacks. For each frame: its function's own cost on both sides, if that has changed and
 * the function has no other frame; and otherwise zeros. */
Change *changes_by_function(Arena *arena, Paths new, const RegionChange *change);
