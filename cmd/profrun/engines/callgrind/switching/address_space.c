#include "engines/callgrind/switching/address_space.h"

#include <elf.h>

bool find_bias(Mappings mappings, const Object *object, uint64_t *bias)
{
    EACH (mapping, mappings)
        if (mapping->offset == 0 && equal(mapping->path, object->path)) {
            *bias = mapping->start - object->first_address;
            return true;
        }
    return false;
}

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

const Mapping *mapping_around(Mappings mappings, uint64_t address)
{
    EACH (mapping, mappings)
        if (address >= mapping->start && address < mapping->end)
            return mapping;
    return NULL;
}

bool tracee_find_loader_hook(Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    if (tracee->loader_hook)
        return true;
    uint64_t base = remote_auxiliary(&tracee->remote, AT_BASE), bias;
    Mappings mappings = procfs_mappings(&arena, tracee->remote.pid);
    const Mapping *mapping = mapping_around(mappings, base);
    const Object *loader = mapping ? loaded_object(tracees->plan->splitter.loaded, mapping->path) : NULL;
    const Symbol *hook = loader ? object_function(loader, "_dl_debug_state") : NULL;
    if (hook && find_bias(mappings, loader, &bias))
        tracee->loader_hook = hook->address + bias;
    return base == 0 || tracee->loader_hook != 0;
}
