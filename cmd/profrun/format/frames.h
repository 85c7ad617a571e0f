/* Source frames in a callgrind file. The format has no place for them, so they are in comments, which other tools
 * pass over. Numbers count from 1, in the order of their definitions, and 0 is for none.
 *
 *      #frame-text=TEXT                                       defines the next text
 *      #frame-new=CALLER,NAME,FILE,LINE,CALL_FILE,CALL_LINE   defines the next frame, by frames and texts before it
 *      #frame=FRAME                                           the costs that follow are in that frame */
#pragma once

#include <stdio.h>

#include "base/files.h"
#include "base/table.h"
#include "base/text.h"
#include "symbols/source_frame.h"

/* Set `arena`, `out` and `copy`, and zero the rest. */
typedef struct {
    Arena *arena;
    FILE *out;
    TreeCopy copy; /* as in a Heading */
    Table texts, frames;
    const SourceFrame *present;
} FrameWriter;

/* Writes nothing if the frame is the one that was written last. */
void frames_write(FrameWriter *writer, const SourceFrame *frame);

/* A zeroed FrameReader is ready for use. */
typedef struct {
    VECTOR(Name) texts;
    VECTOR(const SourceFrame *) frames;
} FrameReader;

/* Reads a comment line, and ignores any that is not about frames. Returns what is wrong with the line, or NULL.
 * `spellings` is the table for first_spelling. */
const char *frames_read(Arena *arena, FrameReader *reader, Table *spellings, const char *comment,
                        const SourceFrame **present);
