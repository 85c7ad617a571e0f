/* Maps an address in one object to its source frame. A region runs only a little of a large program, so each unit and
 * each function is read only when an address in it is first looked up. */
#pragma once

#include "symbols/object.h"
#include "symbols/source_frame.h"

typedef struct FrameIndex FrameIndex;

FrameIndex *frame_index_open(Arena *arena, const Object *object);
void frame_index_close(FrameIndex *index);
/* NULL where the debug information describes no function. */
const SourceFrame *frame_index_find(FrameIndex *index, uint64_t address);
