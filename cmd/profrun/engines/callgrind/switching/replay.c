#include "engines/callgrind/switching/replay.h"

#include "engines/callgrind/switching/fence.h"
#include "engines/callgrind/switching/route.h"
#include "engines/callgrind/switching/stack_warnings.h"

/* How often other threads may stop at a waiting thread's breakpoints before these are moved out of their way. */
enum { MAX_NEEDLESS_HITS = 64 };

typedef struct Replay {
    Arena arena;
    uint64_t thread;
    /* While it waits: */
    Addresses catches;
    bool was_call_seen;       /* callgrind has seen the innermost call, which matters at a function's entry */
    bool waits_at_all_frames; /* every frame has a catch, as after a signal */
    bool forbids_interrupts;
    size_t needless_hits, frames_passed;
    /* While it moves: */
    Route route;
    size_t next_step;
    bool has_run;
    Fence fence;
} Replay;

static bool is_moving(const Replay *replay)
{
    return replay->next_step < replay->route.steps.count;
}

static Replay *find_replay(const Tracee *tracee, uint64_t thread)
{
    EACH (replay, tracee->replays)
        if ((*replay)->thread == thread)
            return *replay;
    return NULL;
}

static Replay *replay_for(Tracee *tracee, uint64_t thread)
{
    Replay *replay = find_replay(tracee, thread);
    if (replay)
        return replay;
    Arena arena = {0};
    replay = NEW(&arena, Replay, 1);
    *replay = (Replay){.arena = arena, .thread = thread};
    PUSH(&tracee->remote.arena, tracee->replays, replay);
    return replay;
}

static void drop_catches(Tracee *tracee, Replay *replay)
{
    EACH (address, replay->catches)
        remote_release_breakpoint(&tracee->remote, *address);
    replay->catches.count = 0;
}

static void add_catch(Tracee *tracee, Replay *replay, uint64_t address)
{
    remote_hold_breakpoint(&tracee->remote, address);
    PUSH(&replay->arena, replay->catches, address);
}

static void discard(Tracee *tracee, Replay *replay)
{
    drop_catches(tracee, replay);
    if (is_moving(replay))
        remote_release_breakpoint(&tracee->remote, replay->route.steps.items[replay->next_step].pc);
    EACH (item, tracee->replays)
        if (*item == replay)
            *item = tracee->replays.items[--tracee->replays.count];
    Arena arena = replay->arena;
    arena_release(&arena);
}

static void park(Tracee *tracee, const Replay *replay)
{
    const Position *step = AT(replay->route.steps, replay->next_step);
    remote_hold_breakpoint(&tracee->remote, step->pc);
    remote_move(&tracee->remote, replay->thread, step->pc, step->sp);
}

static void go_home(Tracees *tracees, Tracee *tracee, Replay *replay)
{
    fence_close(tracees, tracee, &replay->fence, replay->route.steps.count - replay->next_step);
    remote_move(&tracee->remote, replay->thread, replay->route.home.pc, replay->route.home.sp);
    replay->route.steps.count = replay->next_step = 0;
}

static void take_step(Tracees *tracees, Tracee *tracee, Replay *replay)
{
    remote_release_breakpoint(&tracee->remote, tracee->stop.pc);
    size_t steps_left = replay->route.steps.count - ++replay->next_step;
    if (replay->next_step == 1 && !replay->has_run && steps_left > 0)
        replay->fence = fence_open(tracees, tracee, steps_left, replay->route.has_roles);
    if (steps_left > 0) {
        park(tracee, replay);
    } else {
        go_home(tracees, tracee, replay);
        discard(tracee, replay);
    }
}

static void begin_route(Tracees *tracees, Tracee *tracee, Replay *replay, const Stack *stack, Seen seen)
{
    drop_catches(tracee, replay);
    replay->route = route_plan(&replay->arena, tracees, tracee, stack, seen);
    replay->has_run = seen != SEEN_NOTHING;
    replay->frames_passed = 0;
    warn_of_stack(tracees, tracee, stack, replay->route.enters);
    if (!is_moving(replay)) {
        discard(tracee, replay);
        return;
    }
    if (replay->has_run)
        replay->fence = fence_open(tracees, tracee, replay->route.steps.count, replay->route.has_roles);
    park(tracee, replay);
}

static void wait_at(Tracee *tracee, Replay *replay, uint64_t address)
{
    drop_catches(tracee, replay);
    add_catch(tracee, replay, address);
}

void replay_threads(Tracees *tracees, Tracee *tracee, uint64_t resumes_at)
{
    SCRATCH(arena);
    Remote *remote = &tracee->remote;
    if (!remote->processor) {
        warn_of_stack(tracees, tracee, &(Stack){.problem = "profrun does not know this processor"}, false);
        return;
    }
    ThreadIds threads = remote_threads(&arena, remote);
    EACH (thread, threads) {
        Replay *replay = replay_for(tracee, *thread);
        bool has_stopped = *thread == tracee->stop.thread;
        if (is_moving(replay))
            continue;
        if (has_stopped && resumes_at) {
            wait_at(tracee, replay, resumes_at);
            continue;
        }
        Stack stack = tracee_stack(&arena, tracees, tracee, *thread);
        if (has_stopped || remote_scheduler_state(remote, *thread) == THREAD_YIELDING)
            begin_route(tracees, tracee, replay, &stack, SEEN_NOTHING);
        else if (stack.frames.count)
            wait_at(tracee, replay, stack.frames.items[0].pc);
        else
            discard(tracee, replay);
    }
}

/* A handler may leave by siglongjmp, and then the thread is next seen at a return to any of its frames. So each frame
 * gets a catch. A thread that has run since instrumentation began is caught only at a return: at a function's entry, it
 * would have made a real call that must not be repeated. */
static void wait_at_every_frame(Tracees *tracees, Tracee *tracee, Replay *replay)
{
    SCRATCH(arena);
    Stack stack = tracee_stack(&arena, tracees, tracee, replay->thread);
    replay->waits_at_all_frames = true;
    bool has_run_on = replay->frames_passed > 0;
    for (size_t i = stack.handler_frames + (has_run_on ? 1 : 0); i < stack.frames.count; i++) {
        const CallFrame *frame = &stack.frames.items[i];
        add_catch(tracee, replay, frame->pc);
        if (frame->call)
            continue;
        Mappings mappings = procfs_mappings(&arena, tracee->remote.pid);
        replay->forbids_interrupts = entry_at(map_entries(&arena, mappings, tracees->plan->roles), frame->pc) != NULL;
    }
}

void replay_inherit(Tracees *tracees, Tracee *child, const Tracee *parent)
{
    bool may_be_waiting = false;
    EACH (replay, parent->replays)
        may_be_waiting |= (*replay)->waits_at_all_frames;
    if (may_be_waiting && child->is_on && tracee_is_in_handler(tracees, child))
        wait_at_every_frame(tracees, child, replay_for(child, child->stop.thread));
}

void replay_on_signal(Tracees *tracees, Tracee *tracee)
{
    Replay *replay = find_replay(tracee, tracee->stop.thread);
    if (!replay || (replay->waits_at_all_frames && !is_moving(replay)))
        return;
    if (is_moving(replay)) {
        /* callgrind takes the move from a parking back to the thread's real place for a call, even in mid-replay. */
        replay->was_call_seen = replay->next_step > 0 || replay->has_run;
        remote_release_breakpoint(&tracee->remote, replay->route.steps.items[replay->next_step].pc);
        go_home(tracees, tracee, replay);
    }
    wait_at_every_frame(tracees, tracee, replay);
}

/* Moves the catch one frame outwards. One return before the replay is harmless. Further returns are harmless while they
 * stay in the library that made the system call, since that library does not call itself from the bottom of the
 * stack. */
static void wait_further_out(Tracees *tracees, Tracee *tracee, Replay *replay, const Stack *stack)
{
    SCRATCH(arena);
    size_t passed = replay->frames_passed;
    if (stack->is_in_handler || passed + 1 >= stack->frames.count)
        return;
    Mappings mappings = procfs_mappings(&arena, tracee->remote.pid);
    const Mapping *mapping = mapping_around(mappings, stack->frames.items[passed].pc);
    const Object *object = mapping ? loaded_object(tracees->plan->splitter.loaded, mapping->path) : NULL;
    if (passed > 0 &&
        (!object || object->is_executable || mapping != mapping_around(mappings, stack->frames.items[0].pc)))
        return;
    wait_at(tracee, replay, stack->frames.items[++replay->frames_passed].pc);
    replay->waits_at_all_frames = false;
}

static bool waits_at(const Replay *replay, uint64_t address)
{
    EACH (candidate, replay->catches)
        if (*candidate == address)
            return true;
    return false;
}

static void note_needless_hits(Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    for (size_t i = tracee->replays.count; i-- > 0;) {
        Replay *replay = tracee->replays.items[i];
        if (!waits_at(replay, tracee->stop.pc) || ++replay->needless_hits % MAX_NEEDLESS_HITS != 0)
            continue;
        SchedulerState state = remote_scheduler_state(&tracee->remote, replay->thread);
        if (state == THREAD_GONE) {
            discard(tracee, replay);
        } else if (state == THREAD_BUSY && !replay->forbids_interrupts) {
            Stack stack = tracee_stack(&arena, tracees, tracee, replay->thread);
            wait_further_out(tracees, tracee, replay, &stack);
        }
    }
}

/* A thread that has run since instrumentation began may have entered a region, and callgrind has seen that call. So its
 * replay waits until it has left the region. */
static bool wait_outside_regions(const Tracees *tracees, Tracee *tracee, Replay *replay, const Stack *stack)
{
    SCRATCH(arena);
    if (tracee->chosen_start)
        return false;
    MappedEntries start_functions =
        map_entries(&arena, procfs_mappings(&arena, tracee->remote.pid), tracees->plan->start_functions);
    size_t outside = 0;
    bool is_entering = entry_at(start_functions, tracee->stop.pc) != NULL;
    for (size_t i = is_entering ? 1 : 0; i + 1 < stack->frames.count; i++)
        if (entry_around(start_functions, frame_address(&stack->frames.items[i])))
            outside = i + 1;
    if (outside == 0)
        return false;
    drop_catches(tracee, replay);
    for (size_t i = outside; i < stack->frames.count; i++)
        add_catch(tracee, replay, stack->frames.items[i].pc);
    replay->waits_at_all_frames = true;
    return true;
}

bool replay_on_breakpoint(Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    Replay *replay = find_replay(tracee, tracee->stop.thread);
    if (replay && is_moving(replay) && tracee->stop.pc == replay->route.steps.items[replay->next_step].pc) {
        take_step(tracees, tracee, replay);
        return true;
    }
    if (!replay || !waits_at(replay, tracee->stop.pc)) {
        note_needless_hits(tracees, tracee);
        return false;
    }
    Stack stack = tracee_stack(&arena, tracees, tracee, replay->thread);
    if (stack.is_in_handler && replay->waits_at_all_frames)
        return false;
    if (wait_outside_regions(tracees, tracee, replay, &stack))
        return true;
    /* If this stop is really the interrupt's, a system call or a jump may be half done, so the thread must not be
     * moved. */
    if (tracee->remote.is_interrupted && !stack.problem && !stack.is_in_handler && stack.frames.count > 1) {
        replay->frames_passed = 0;
        wait_further_out(tracees, tracee, replay, &stack);
        replay->forbids_interrupts = true;
    } else {
        begin_route(tracees, tracee, replay, &stack, replay->was_call_seen ? SEEN_CALL : SEEN_PLACE);
    }
    return true;
}

bool replay_needs_signals(const Tracee *tracee)
{
    EACH (replay, tracee->replays)
        if (is_moving(*replay) || !(*replay)->waits_at_all_frames)
            return true;
    return false;
}

/* A thread may end before it comes to its breakpoint. */
static bool is_alive(const Tracee *tracee, const Replay *replay)
{
    return procfs_has_thread(tracee->remote.pid, (pid_t)replay->thread);
}

bool replay_is_moving(const Tracee *tracee)
{
    EACH (replay, tracee->replays)
        if (is_moving(*replay) && is_alive(tracee, *replay))
            return true;
    return false;
}

bool replay_forbids_interrupts(const Tracee *tracee)
{
    EACH (replay, tracee->replays)
        if ((is_moving(*replay) || (*replay)->forbids_interrupts) && is_alive(tracee, *replay))
            return true;
    return false;
}

void replay_cancel(Tracee *tracee)
{
    while (tracee->replays.count)
        discard(tracee, tracee->replays.items[0]);
}

void replay_release(Tracee *tracee)
{
    EACH (replay, tracee->replays) {
        Arena arena = (*replay)->arena;
        arena_release(&arena);
    }
}
