#include "engines/callgrind/switching/stack_warnings.h"

#include "engines/callgrind/switching/address_space.h"

/* The function of the region that is open on this stack, or NULL. */
static const Entry *open_entry(const Target *target, Mappings mappings, const Stack *stack, size_t innermost)
{
    SCRATCH(arena);
    MappedEntries opening = map_entries(&arena, mappings, target->from.count ? target->from : target->functions),
                  within = map_entries(&arena, mappings, target->within),
                  excluded = map_entries(&arena, mappings, target->exclude),
                  hosts = map_entries(&arena, mappings, target->member_spans.hosts);
    uint64_t bias;
    bool is_within = target->within.count == 0;
    for (size_t i = stack->frames.count; i-- > innermost;) {
        uint64_t address = frame_address(&stack->frames.items[i]);
        if (entry_around(excluded, address) && !target->from.count)
            break;
        const Entry *host = is_within ? entry_around(hosts, address) : NULL;
        if (host && find_bias(mappings, host->object, &bias) &&
            spans_hold(&target->member_spans, host->object, address - bias))
            return host;
        if (is_within && entry_around(opening, address))
            return entry_around(opening, address);
        is_within = is_within || entry_around(within, address);
    }
    return NULL;
}

/* Finds one of the entries that has left the stack by a tail call: a frame called it, but the next frame is another
 * function's. Only a direct call shows that. */
static const Entry *replaced_entry(Remote *remote, MappedEntries entries, const Stack *stack)
{
    for (size_t i = 1; entries.count && i < stack->frames.count; i++) {
        const CallFrame *frame = &stack->frames.items[i];
        unsigned char code[MAX_INSTRUCTION_LENGTH];
        Instruction call = frame->call && remote_read_memory(remote, frame->call, code, sizeof code)
                               ? remote->processor->decode(code, sizeof code, frame->call)
                               : (Instruction){0};
        const Entry *entry = call.through_pointer ? NULL : entry_at(entries, call.operand);
        if (entry && frame_address(frame - 1) - call.operand >= entry->size)
            return entry;
    }
    return NULL;
}

static void warn_of_tail_calls(Tracees *tracees, Tracee *tracee, const Target *target, Mappings mappings,
                               const Stack *stack)
{
    SCRATCH(arena);
    const Entries groups[] = {
        target->functions,           target->within, target->exclude, target->from, target->member_spans.hosts,
        target->excluded_spans.hosts};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const Entry *entry = replaced_entry(&tracee->remote, map_entries(&arena, mappings, groups[i]), stack);
        if (entry)
            WARN_OF_REGION(tracees->job->arena, tracees->measurement->caveats, LOST_CALLS, target->region->name.text,
                           ": '%s' had left the stack by a tail call when instrumentation began at %s, so that call of "
                           "it is not seen; begin earlier",
                           entry->name, tracee->chosen_start);
    }
}

void warn_of_stack(Tracees *tracees, Tracee *tracee, const Stack *stack, bool is_entering)
{
    SCRATCH(arena);
    if (stack->problem && !tracee->remote.problem)
        WARN(tracees->job->arena, tracees->measurement->caveats, LOST_CALLS,
             "instrumentation began on a stack that cannot be replayed to callgrind, so later calls may be missed: %s; "
             "%s",
             stack->problem, tracees_start_remedy(tracees));
    if (!tracee->chosen_start)
        return;
    Mappings mappings = procfs_mappings(&arena, tracee->remote.pid);
    EACH (target, tracees->job->targets->regions) {
        warn_of_tail_calls(tracees, tracee, target, mappings, stack);
        const Entry *entry = open_entry(target, mappings, stack, is_entering ? 1 : 0);
        if (entry)
            WARN_OF_REGION(
                tracees->job->arena, tracees->measurement->caveats, NOTE_INEXACT, target->region->name.text,
                ": '%s' was already open when instrumentation began at %s, so that call is not measured whole",
                entry->name, tracee->chosen_start);
    }
}
