#include "engines/valgrind/vgdb/mappings.h"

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

const Mapping *mapping_around(Mappings mappings, uint64_t address)
{
    EACH (mapping, mappings)
        if (address >= mapping->start && address < mapping->end)
            return mapping;
    return NULL;
}

bool find_loader_hook(Remote *remote, LoadedObjects *loaded, uint64_t *hook)
{
    SCRATCH(arena);
    if (*hook)
        return true;
    uint64_t base = remote_auxiliary(remote, AT_BASE), bias;
    Mappings mappings = procfs_mappings(&arena, remote->pid);
    const Mapping *mapping = mapping_around(mappings, base);
    const Object *loader = mapping ? loaded_object(loaded, mapping->path) : NULL;
    const Symbol *symbol = loader ? object_function(loader, "_dl_debug_state") : NULL;
    if (symbol && find_bias(mappings, loader, &bias))
        *hook = symbol->address + bias;
    return base == 0 || *hook != 0;
}
