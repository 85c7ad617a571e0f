/* Whose code an instruction is, in the source's terms: a function, and the chain of those that it was inlined into.
 * Frames are interned, as names are, so they compare and hash as pointers. For the main thread only. */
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
/* That of the real function; NULL for NULL. */
const SourceFrame *source_frame_outermost(const SourceFrame *frame);
