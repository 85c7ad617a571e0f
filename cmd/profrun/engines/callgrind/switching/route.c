#include "engines/callgrind/switching/route.h"

#include <elf.h>

enum { SMALLEST_PAGE = 4096, RETURN_ADDRESS_SIZE = sizeof(uint64_t) };
static const uint64_t ABOVE_ALL_STACKS = UINT64_C(1) << 60;

/* Two steps in a row must differ in pc. So between two frames with the same call site, the thread also parks at
 * `detour`. */
static void add_step(Arena *arena, Route *route, Position step, uint64_t detour)
{
    if (route->steps.count && route->steps.items[route->steps.count - 1].pc == step.pc)
        PUSH(arena, route->steps, (Position){detour, step.sp});
    PUSH(arena, route->steps, step);
}

static void add_frame(Arena *arena, Route *route, const Stack *stack, size_t index)
{
    const CallFrame *frame = &stack->frames.items[index], *caller = index + 1 < stack->frames.count ? frame + 1 : NULL;
    Position step = {frame_address(frame), caller ? caller->sp - RETURN_ADDRESS_SIZE : frame->sp};
    add_step(arena, route, step, index ? frame->pc : frame[1].pc);
}

/* Finds two addresses in the call's page whose bytes decode as a return. The byte just before the call is skipped,
 * because callgrind invents a block there. */
static Addresses find_returns(Arena *arena, Remote *remote, uint64_t call, MappedEntries roles)
{
    Addresses found = {0};
    Code wanted = remote->processor->function_return;
    char code[SMALLEST_PAGE];
    uint64_t page = call - call % sizeof code;
    if (!remote_read_memory(remote, page, code, sizeof code))
        return found;
    for (size_t i = 0; found.count < 2 && i + wanted.length <= sizeof code; i++)
        if (memcmp(code + i, wanted.bytes, wanted.length) == 0 && page + i + 1 != call &&
            !entry_around(roles, page + i))
            PUSH(arena, found, page + i);
    return found;
}

/* Resets callgrind's stack. callgrind takes the first function that it sees for the bottom of the stack, and never
 * closes it. Three parkings undo that. A call makes sure that callgrind's stack is not empty. A return with a stack
 * pointer above every real stack pops all of its frames. A second such return makes it choose a new bottom. */
static void add_reset(Arena *arena, Route *route, Remote *remote, uint64_t outermost_call, MappedEntries roles)
{
    Addresses returns = find_returns(arena, remote, outermost_call, roles);
    if (returns.count < 2)
        return;
    PUSH(arena, route->steps, (Position){outermost_call, ABOVE_ALL_STACKS});
    PUSH(arena, route->steps, (Position){returns.items[0], ABOVE_ALL_STACKS - RETURN_ADDRESS_SIZE});
    PUSH(arena, route->steps, (Position){returns.items[1], ABOVE_ALL_STACKS + RETURN_ADDRESS_SIZE});
}

/* If the stack cannot be unwound completely, at least the call that began instrumentation must count. callgrind takes
 * any jump to a function's entry for a call, so if no caller is known, the program's entry point serves as one. */
static void add_last_call(Arena *arena, Route *route, Remote *remote, const Stack *stack)
{
    uint64_t place = stack->frames.count > 1 ? stack->frames.items[1].call : remote_auxiliary(remote, AT_ENTRY);
    if (place && place != route->home.pc)
        PUSH(arena, route->steps, (Position){place, route->home.sp});
}

Route route_plan(Arena *arena, const Tracees *tracees, Tracee *tracee, const Stack *stack, Seen seen)
{
    SCRATCH(scratch);
    size_t count = stack->frames.count;
    if (count == 0 || stack->is_in_handler)
        return (Route){0};
    const CallFrame *frames = stack->frames.items;
    MappedEntries roles = map_entries(&scratch, procfs_mappings(&scratch, tracee->remote.pid), tracees->plan->roles);
    Route route = {.home = {frames[0].pc, frames[0].sp}, .enters = entry_at(roles, frames[0].pc) != NULL};
    bool has_run = seen != SEEN_NOTHING;
    if (stack->problem || count == 1) {
        if (route.enters && !has_run)
            add_last_call(arena, &route, &tracee->remote, stack);
        return route;
    }
    if (has_run)
        add_reset(arena, &route, &tracee->remote, frames[count - 1].call, roles);
    size_t innermost = route.enters ? 1 : 0; /* the final move to `home` makes the innermost call */
    for (size_t i = count; i-- > innermost;)
        add_frame(arena, &route, stack, i);
    /* A dump does not reset the count of a call that has no cost. Making the innermost call twice gives it a cost, so
     * that its count is dropped with the rest of the replay. */
    if (!route.enters) {
        add_frame(arena, &route, stack, 1);
        add_frame(arena, &route, stack, 0);
    }
    /* Repeats a call that callgrind has already seen while the fence is still open. Its count survives the fence, since
     * it has no cost, but the dump that it causes is thrown away. */
    if (route.enters && seen == SEEN_CALL)
        PUSH(arena, route.steps, route.home);
    route.has_roles = has_run && route.enters;
    EACH (step, route.steps)
        route.has_roles = route.has_roles || entry_around(roles, step->pc);
    return route;
}
