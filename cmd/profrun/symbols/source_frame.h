/* A source frame is the source function that an instruction comes from, with the chain of functions that it was inlined
 * into. Frames are interned, as names are, so they compare and hash as pointers. For the main thread only. */
#pragma once

#include <stdint.h>

#include "base/intern.h"

typedef struct SourceFrame {
    Name name, file;                  /* with `line`, where the function is declared */
    const struct SourceFrame *caller; /* NULL for a real function */
    Name call_file;                   /* with `call_line`, the call that was inlined; or NULL */
    uint32_t line, call_line;
} SourceFrame;

const SourceFrame *source_frame_intern(SourceFrame frame);
/* The frame of the real function, at the end of the chain. NULL if `frame` is NULL. */
const SourceFrame *source_frame_outermost(const SourceFrame *frame);
