#include "engines/callgrind/switching/route.h"

#include <elf.h>

enum { SMALLEST_PAGE = 4096, RETURN_ADDRESS_SIZE = sizeof(uint64_t) };
static const uint64_t ABOVE_ALL_STACKS = UINT64_C(1) << 60;

/* Between two frames with the same call site, the way leads over the instruction after it. */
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

/* Bytes that read as a return, near a call. callgrind makes up a block just before the call, so that byte is out. */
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

/* callgrind takes the first function that it sees for the bottom of the stack, and for open ever after. A call makes
 * sure that its stack is not empty, a return from on high empties it, and one more makes it choose a new bottom. */
static void add_reset(Arena *arena, Route *route, Remote *remote, uint64_t outermost_call, MappedEntries roles)
{
    Addresses returns = find_returns(arena, remote, outermost_call, roles);
    if (returns.count < 2)
        return;
    PUSH(arena, route->steps, (Position){outermost_call, ABOVE_ALL_STACKS});
    PUSH(arena, route->steps, (Position){returns.items[0], ABOVE_ALL_STACKS - RETURN_ADDRESS_SIZE});
    PUSH(arena, route->steps, (Position){returns.items[1], ABOVE_ALL_STACKS + RETURN_ADDRESS_SIZE});
}

/* Where the stack is not known whole, at least the call that began it all must count. callgrind takes any jump to a
 * function's entry for a call, so with no caller the program's entry point stands in. */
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
    size_t innermost = route.enters ? 1 : 0; /* going home makes that call */
    for (size_t i = count; i-- > innermost;)
        add_frame(arena, &route, stack, i);
    /* A call with no cost keeps its count through a dump. Made twice, the last has some, and leaves no trace. */
    if (!route.enters) {
        add_frame(arena, &route, stack, 1);
        add_frame(arena, &route, stack, 0);
    }
    /* The count of a call with no cost outlasts the fence, while the dump before it falls inside. */
    if (route.enters && seen == SEEN_CALL)
        PUSH(arena, route.steps, route.home);
    route.has_roles = has_run && route.enters;
    EACH (step, route.steps)
        route.has_roles = route.has_roles || entry_around(roles, step->pc);
    return route;
}
