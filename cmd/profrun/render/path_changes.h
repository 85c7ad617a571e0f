/* What changed on each path of a flame graph. A path is identified by the outline names of its frames, so it survives
 * clones, renames and changes in inlining. Files are used only to tell apart functions of the same name. */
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
