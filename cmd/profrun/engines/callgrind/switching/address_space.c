#include "engines/callgrind/switching/address_space.h"

MappedEntries map_entries(Arena *arena, Mappings mappings, Entries entries)
{
    MappedEntries mapped = {0};
    const Object *object = NULL;
    bool is_mapped = false;
    uint64_t bias = 0;
    EACH (entry, entries) {
        is_mapped = entry->object == object ? is_mapped : find_bias(mappings, entry->object, &bias);
        object = entry->object;
        if (is_mapped)
            PUSH(arena, mapped, (MappedEntry){entry->address + bias, entry});
    }
    return mapped;
}

const Entry *entry_at(MappedEntries entries, uint64_t address)
{
    EACH (mapped, entries)
        if (mapped->address == address && mapped->entry)
            return mapped->entry;
    return NULL;
}

const Entry *entry_around(MappedEntries entries, uint64_t address)
{
    EACH (mapped, entries)
        if (address - mapped->address < mapped->entry->size)
            return mapped->entry;
    return NULL;
}

bool tracee_find_loader_hook(Tracees *tracees, Tracee *tracee)
{
    return find_loader_hook(&tracee->remote, tracees->plan->splitter.loaded, &tracee->loader_hook);
}
