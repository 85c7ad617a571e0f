#include "engines/callgrind/fence.h"

/* Each dump counts as a block too. */
static int64_t blocks_executed(Image *image)
{
    const char *status = remote_monitor(&image->remote, "status internal");
    return status_figure(status, "executed-bbs") - status_figure(status, "part");
}

Fence fence_open(Images *images, Image *image, size_t steps_left, bool has_roles)
{
    if (images->is_finished || !(images->method->takes_whole_dumps || has_roles))
        return (Fence){0};
    image_dump(images, image);
    if (has_roles)
        log_note_replay(images->log, image->remote.pid, true);
    return (Fence){true, has_roles, blocks_executed(image) + (int64_t)steps_left};
}

/* If another thread has run, its counts are worth more than the few that the replay adds. */
void fence_close(Images *images, Image *image, Fence *fence, size_t steps_left)
{
    if (!fence->is_open)
        return;
    fence->is_open = false;
    bool ran_alone = blocks_executed(image) + (int64_t)steps_left <= fence->blocks_at_end;
    if (ran_alone) {
        log_note_replay(images->log, image->remote.pid, true);
        image_dump(images, image);
    }
    log_note_replay(images->log, image->remote.pid, false);
    if (!ran_alone || (steps_left > 0 && fence->has_roles))
        WARN(images->job->arena, images->measurement->warnings,
             "%s interrupted the replay of a stack to callgrind, so the counts may be slightly off; run again, or use "
             "`instr-atstart: yes`",
             ran_alone ? "a signal" : "another thread");
}
