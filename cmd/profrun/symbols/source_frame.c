#include "symbols/source_frame.h"

#include "base/table.h"

const SourceFrame *source_frame_intern(SourceFrame frame)
{
    typedef struct {
        SourceFrame key;
        const SourceFrame *lasting;
    } Known;
    static Arena arena;
    static Table known = {.key_size = sizeof(SourceFrame), .row_size = sizeof(Known)};
    Known *row = table_put(&arena, &known, &frame);
    if (!row->lasting) {
        SourceFrame *lasting = NEW(&arena, SourceFrame, 1);
        *lasting = frame;
        row->lasting = lasting;
    }
    return row->lasting;
}

const SourceFrame *source_frame_outermost(const SourceFrame *frame)
{
    while (frame && frame->caller)
        frame = frame->caller;
    return frame;
}
