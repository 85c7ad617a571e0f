#include "engines/callgrind/switching/fence.h"

/* callgrind counts each dump as a block too, so the number of dumps is subtracted. */
static int64_t blocks_executed(Tracee *tracee)
{
    const char *status = remote_monitor(&tracee->remote, "status internal");
    return status_figure(status, "executed-bbs") - status_figure(status, "part");
}

Fence fence_open(Tracees *tracees, Tracee *tracee, size_t steps_left, bool has_roles)
{
    if (tracees->is_finished || !(tracees->plan->takes_whole_dumps || has_roles))
        return (Fence){0};
    tracee_dump(tracees, tracee);
    if (has_roles)
        log_note_replay(tracees->supervisor.log, tracee->remote.pid, true);
    return (Fence){true, has_roles, blocks_executed(tracee) + (int64_t)steps_left};
}

/* If another thread has run meanwhile, the dump is kept: losing that thread's counts would be worse than the few
 * instructions that the replay adds. */
void fence_close(Tracees *tracees, Tracee *tracee, Fence *fence, size_t steps_left)
{
    if (!fence->is_open)
        return;
    fence->is_open = false;
    bool ran_alone = blocks_executed(tracee) + (int64_t)steps_left <= fence->blocks_at_end;
    if (ran_alone) {
        log_note_replay(tracees->supervisor.log, tracee->remote.pid, true);
        tracee_dump(tracees, tracee);
    }
    log_note_replay(tracees->supervisor.log, tracee->remote.pid, false);
    if (!ran_alone || (steps_left > 0 && fence->has_roles))
        WARN(tracees->job->arena, tracees->measurement->caveats, LOST_CALLS,
             "%s interrupted the replay of a stack to callgrind, so the counts may be slightly off; run again, or %s",
             ran_alone ? "a signal" : "another thread", tracees_start_remedy(tracees));
}
