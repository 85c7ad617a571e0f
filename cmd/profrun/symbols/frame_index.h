/* From an address in one object to its source frame. A large program has far more debug information than a region
 * runs, so a unit is read only when an address in it is asked for, and so is a function. */
#pragma once

#include "symbols/object.h"
#include "symbols/source_frame.h"

typedef struct FrameIndex FrameIndex;

FrameIndex *frame_index_open(Arena *arena, const Object *object);
void frame_index_close(FrameIndex *index);
/* NULL where the debug information describes no function. */
const SourceFrame *frame_index_find(FrameIndex *index, uint64_t address);
