/* What is on the stacks of a stopped process, by valgrind's own unwinder. */
#include "engines/callgrind/images.h"

/* The output has a heading, "Thread 1: status = ... (lwpid 123)", and then lines "at 0x..." and "by 0x...". */
Addresses image_frames(Arena *arena, Image *image, uint64_t skipped_thread)
{
    Addresses frames = {0};
    const char *output = remote_monitor(&image->remote, "v.info scheduler");
    Strings lines = split(arena, output ? output : "", '\n');
    uint64_t thread = 0;
    EACH (line, lines) {
        const char *heading = strstr(*line, "(lwpid "), *innermost = strstr(*line, "   at 0x");
        const char *frame = innermost ? innermost : strstr(*line, "   by 0x");
        if (heading)
            thread = strtoull(heading + strlen("(lwpid "), NULL, 10);
        else if (frame && thread && !(innermost && thread == skipped_thread))
            PUSH(arena, frames, strtoull(frame + strlen("   at "), NULL, 16));
    }
    return frames;
}

bool image_is_in_handler(Image *image)
{
    SCRATCH(arena);
    if (!image->took_signal || !image->remote.processor)
        return false;
    Code wanted = image->remote.processor->signal_return;
    char *code = arena_alloc(&arena, wanted.length + 1);
    Addresses frames = image_frames(&arena, image, 0);
    /* A frame's address is its return address, or one less. */
    EACH (frame, frames)
        if (remote_read_memory(&image->remote, *frame, code, wanted.length + 1) &&
            memmem(code, wanted.length + 1, wanted.bytes, wanted.length))
            return true;
    return false;
}
