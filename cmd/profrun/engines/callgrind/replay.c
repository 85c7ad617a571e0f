#include "engines/callgrind/replay.h"

#include "engines/callgrind/fence.h"
#include "engines/callgrind/route.h"
#include "engines/callgrind/stack_warnings.h"

/* How often other threads may stop at a waiting thread's breakpoints before these are moved out of their way. */
enum { MOST_VAIN_HITS = 64 };

typedef struct Replay {
    Arena arena;
    uint64_t thread;
    /* While it waits: */
    Addresses catches;
    bool was_call_seen;       /* if it turns out to stand at the entry of a function */
    bool waits_at_all_frames; /* as after a signal */
    bool forbids_interrupts;
    size_t vain_hits, frames_passed;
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

static Replay *find_replay(const Image *image, uint64_t thread)
{
    EACH (replay, image->replays)
        if ((*replay)->thread == thread)
            return *replay;
    return NULL;
}

static Replay *replay_for(Image *image, uint64_t thread)
{
    Replay *replay = find_replay(image, thread);
    if (replay)
        return replay;
    Arena arena = {0};
    replay = NEW(&arena, Replay, 1);
    *replay = (Replay){.arena = arena, .thread = thread};
    PUSH(&image->remote.arena, image->replays, replay);
    return replay;
}

static void drop_catches(Image *image, Replay *replay)
{
    EACH (address, replay->catches)
        image_release_breakpoint(image, *address);
    replay->catches.count = 0;
}

static void add_catch(Image *image, Replay *replay, uint64_t address)
{
    image_hold_breakpoint(image, address);
    PUSH(&replay->arena, replay->catches, address);
}

static void discard(Image *image, Replay *replay)
{
    drop_catches(image, replay);
    if (is_moving(replay))
        image_release_breakpoint(image, replay->route.steps.items[replay->next_step].pc);
    EACH (item, image->replays)
        if (*item == replay)
            *item = image->replays.items[--image->replays.count];
    Arena arena = replay->arena;
    arena_release(&arena);
}

static void park(Image *image, const Replay *replay)
{
    const Position *step = AT(replay->route.steps, replay->next_step);
    image_hold_breakpoint(image, step->pc);
    remote_move(&image->remote, replay->thread, step->pc, step->sp);
}

static void go_home(Images *images, Image *image, Replay *replay)
{
    fence_close(images, image, &replay->fence, replay->route.steps.count - replay->next_step);
    remote_move(&image->remote, replay->thread, replay->route.home.pc, replay->route.home.sp);
    replay->route.steps.count = replay->next_step = 0;
}

static void take_step(Images *images, Image *image, Replay *replay)
{
    image_release_breakpoint(image, image->stop.pc);
    image->idle.pacing.replay_steps++;
    size_t steps_left = replay->route.steps.count - ++replay->next_step;
    if (replay->next_step == 1 && !replay->has_run && steps_left > 0)
        replay->fence = fence_open(images, image, steps_left, replay->route.has_roles);
    if (steps_left > 0) {
        park(image, replay);
    } else {
        go_home(images, image, replay);
        discard(image, replay);
    }
}

static void set_out(Images *images, Image *image, Replay *replay, const Stack *stack, Seen seen)
{
    drop_catches(image, replay);
    replay->route = route_plan(&replay->arena, images, image, stack, seen);
    replay->has_run = seen != SEEN_NOTHING;
    replay->frames_passed = 0;
    warn_of_stack(images, image, stack, replay->route.enters);
    if (!is_moving(replay)) {
        discard(image, replay);
        return;
    }
    if (replay->has_run)
        replay->fence = fence_open(images, image, replay->route.steps.count, replay->route.has_roles);
    park(image, replay);
}

static void wait_at(Image *image, Replay *replay, uint64_t address)
{
    drop_catches(image, replay);
    add_catch(image, replay, address);
}

void replay_threads(Images *images, Image *image, uint64_t resumes_at)
{
    SCRATCH(arena);
    Remote *remote = &image->remote;
    if (!remote->processor) {
        warn_of_stack(images, image, &(Stack){.problem = "profrun does not know this processor"}, false);
        return;
    }
    ThreadIds threads = remote_threads(&arena, remote);
    EACH (thread, threads) {
        Replay *replay = replay_for(image, *thread);
        bool has_stopped = *thread == image->stop.thread;
        if (is_moving(replay))
            continue;
        if (has_stopped && resumes_at) {
            wait_at(image, replay, resumes_at);
            continue;
        }
        Stack stack = image_stack(&arena, images, image, *thread);
        if (has_stopped || remote_thread_state(remote, *thread) == THREAD_YIELDING)
            set_out(images, image, replay, &stack, SEEN_NOTHING);
        else if (stack.frames.count)
            wait_at(image, replay, stack.frames.items[0].pc);
        else
            discard(image, replay);
    }
}

/* A handler may leave by siglongjmp, and then the thread is next seen when one of its frames is returned to. One that
 * has run on is caught only at a return: at an entry, it would have made a real call that must not be repeated. */
static void wait_at_every_frame(Images *images, Image *image, Replay *replay)
{
    SCRATCH(arena);
    Stack stack = image_stack(&arena, images, image, replay->thread);
    replay->waits_at_all_frames = true;
    for (size_t i = stack.handler_frames + (replay->frames_passed > 0); i < stack.frames.count; i++) {
        const Frame *frame = &stack.frames.items[i];
        add_catch(image, replay, frame->pc);
        if (frame->call)
            continue;
        Mappings mappings = procfs_mappings(&arena, image->remote.pid);
        replay->forbids_interrupts = entry_at(map_entries(&arena, mappings, images->method->roles), frame->pc) != NULL;
    }
}

void replay_inherit(Images *images, Image *child, const Image *parent)
{
    bool may_be_waiting = false;
    EACH (replay, parent->replays)
        may_be_waiting |= (*replay)->waits_at_all_frames;
    if (may_be_waiting && child->is_on && image_is_in_handler(images, child))
        wait_at_every_frame(images, child, replay_for(child, child->stop.thread));
}

void replay_on_signal(Images *images, Image *image)
{
    Replay *replay = find_replay(image, image->stop.thread);
    if (!replay || (replay->waits_at_all_frames && !is_moving(replay)))
        return;
    if (is_moving(replay)) {
        /* callgrind takes coming home from a parking for a call, whenever it happens. */
        replay->was_call_seen = replay->next_step > 0 || replay->has_run;
        image_release_breakpoint(image, replay->route.steps.items[replay->next_step].pc);
        go_home(images, image, replay);
    }
    wait_at_every_frame(images, image, replay);
}

/* Catches the thread one return later. Its first return is harmless. More are, as long as they stay in the library
 * that made the system call, which will not call itself from the bottom of the stack. */
static void wait_further_out(Images *images, Image *image, Replay *replay, const Stack *stack)
{
    SCRATCH(arena);
    size_t passed = replay->frames_passed;
    if (stack->is_in_handler || passed + 1 >= stack->frames.count)
        return;
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    const Mapping *mapping = mapping_around(mappings, stack->frames.items[passed].pc);
    const Object *object = mapping ? images_object(images, mapping->path) : NULL;
    if (passed > 0 &&
        (!object || object->is_executable || mapping != mapping_around(mappings, stack->frames.items[0].pc)))
        return;
    wait_at(image, replay, stack->frames.items[++replay->frames_passed].pc);
    replay->waits_at_all_frames = false;
}

static bool waits_at(const Replay *replay, uint64_t address)
{
    EACH (candidate, replay->catches)
        if (*candidate == address)
            return true;
    return false;
}

static void note_vain_hits(Images *images, Image *image)
{
    SCRATCH(arena);
    for (size_t i = image->replays.count; i-- > 0;) {
        Replay *replay = image->replays.items[i];
        if (!waits_at(replay, image->stop.pc) || ++replay->vain_hits % MOST_VAIN_HITS != 0)
            continue;
        ThreadState state = remote_thread_state(&image->remote, replay->thread);
        if (state == THREAD_GONE) {
            discard(image, replay);
        } else if (state == THREAD_BUSY && !replay->forbids_interrupts) {
            Stack stack = image_stack(&arena, images, image, replay->thread);
            wait_further_out(images, image, replay, &stack);
        }
    }
}

/* A thread that has run on may have entered a region, and callgrind has seen that. It is caught when it has left. */
static bool wait_outside_regions(const Images *images, Image *image, Replay *replay, const Stack *stack)
{
    SCRATCH(arena);
    if (image->chosen_start)
        return false;
    MappedEntries triggers = map_entries(&arena, procfs_mappings(&arena, image->remote.pid), images->method->triggers);
    size_t outside = 0;
    for (size_t i = entry_at(triggers, image->stop.pc) != NULL; i + 1 < stack->frames.count; i++)
        if (entry_around(triggers, frame_address(&stack->frames.items[i])))
            outside = i + 1;
    if (outside == 0)
        return false;
    drop_catches(image, replay);
    for (size_t i = outside; i < stack->frames.count; i++)
        add_catch(image, replay, stack->frames.items[i].pc);
    replay->waits_at_all_frames = true;
    return true;
}

bool replay_on_breakpoint(Images *images, Image *image)
{
    SCRATCH(arena);
    Replay *replay = find_replay(image, image->stop.thread);
    if (replay && is_moving(replay) && image->stop.pc == replay->route.steps.items[replay->next_step].pc) {
        take_step(images, image, replay);
        return true;
    }
    if (!replay || !waits_at(replay, image->stop.pc)) {
        note_vain_hits(images, image);
        return false;
    }
    Stack stack = image_stack(&arena, images, image, replay->thread);
    if (stack.is_in_handler && replay->waits_at_all_frames)
        return false;
    if (wait_outside_regions(images, image, replay, &stack))
        return true;
    /* If this stop is really the interrupt's, a system call or a jump may be half done, and the thread must stay. */
    if (image->remote.is_interrupted && !stack.problem && !stack.is_in_handler && stack.frames.count > 1) {
        replay->frames_passed = 0;
        wait_further_out(images, image, replay, &stack);
        replay->forbids_interrupts = true;
    } else {
        set_out(images, image, replay, &stack, replay->was_call_seen ? SEEN_CALL : SEEN_PLACE);
    }
    return true;
}

bool replay_needs_signals(const Image *image)
{
    EACH (replay, image->replays)
        if (is_moving(*replay) || !(*replay)->waits_at_all_frames)
            return true;
    return false;
}

/* A thread may end before it comes to its breakpoint. */
static bool is_alive(const Image *image, const Replay *replay)
{
    return procfs_has_thread(image->remote.pid, (pid_t)replay->thread);
}

bool replay_is_moving(const Image *image)
{
    EACH (replay, image->replays)
        if (is_moving(*replay) && is_alive(image, *replay))
            return true;
    return false;
}

bool replay_forbids_interrupts(const Image *image)
{
    EACH (replay, image->replays)
        if ((is_moving(*replay) || (*replay)->forbids_interrupts) && is_alive(image, *replay))
            return true;
    return false;
}

void replay_cancel(Image *image)
{
    while (image->replays.count)
        discard(image, image->replays.items[0]);
}

void replay_release(Image *image)
{
    EACH (replay, image->replays) {
        Arena arena = (*replay)->arena;
        arena_release(&arena);
    }
}
