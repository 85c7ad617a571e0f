#include "engines/callgrind/stack_warnings.h"

#include "engines/callgrind/address_space.h"

/* The function of the region that is open on this stack, or NULL. */
static const Entry *open_entry(const Target *target, Mappings mappings, const Stack *stack, size_t innermost)
{
    SCRATCH(arena);
    MappedEntries opening = map_entries(&arena, mappings, target->from.count ? target->from : target->functions),
                  within = map_entries(&arena, mappings, target->within),
                  excluded = map_entries(&arena, mappings, target->exclude);
    bool is_within = target->within.count == 0;
    for (size_t i = stack->frames.count; i-- > innermost;) {
        uint64_t address = frame_address(&stack->frames.items[i]);
        if (entry_around(excluded, address) && !target->from.count)
            break;
        if (is_within && entry_around(opening, address))
            return entry_around(opening, address);
        is_within = is_within || entry_around(within, address);
    }
    return NULL;
}

void warn_of_stack(Images *images, Image *image, const Stack *stack, bool is_entering)
{
    SCRATCH(arena);
    if (stack->problem && !image->remote.problem) {
        image->idle.is_ruled_out = true;
        WARN(images->job->arena, images->measurement->warnings,
             "instrumentation began on a stack that cannot be replayed to callgrind, so later calls may be missed: %s; "
             "use `instr-atstart: yes`",
             stack->problem);
    }
    if (!image->chosen_start)
        return;
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    EACH (target, images->job->targets->regions) {
        const Entry *entry = open_entry(target, mappings, stack, is_entering);
        if (entry)
            WARN(images->job->arena, images->measurement->warnings,
                 "region '%s': '%s' was already open when instrumentation began at %s, so that call is not measured "
                 "whole",
                 target->region->name.text, entry->name, image->chosen_start);
    }
}
