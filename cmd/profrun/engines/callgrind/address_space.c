#include "engines/callgrind/address_space.h"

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

const Object *images_object(Images *images, const char *path)
{
    EACH (object, images->job->program->objects)
        if (equal((*object)->path, path))
            return *object;
    EACH (object, images->opened)
        if (equal((*object)->path, path))
            return *object;
    Error ignored;
    Object *object = is_elf_file(path) ? object_open(images->job->arena, path, &ignored) : NULL;
    if (object)
        PUSH(images->job->arena, images->opened, object);
    return object;
}

bool image_find_loader_hook(Images *images, Image *image)
{
    SCRATCH(arena);
    if (image->loader_hook)
        return true;
    uint64_t base = remote_auxiliary(&image->remote, AT_BASE), bias;
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    const Mapping *mapping = mapping_around(mappings, base);
    const Object *loader = mapping ? images_object(images, mapping->path) : NULL;
    const Symbol *hook = loader ? object_function(loader, "_dl_debug_state") : NULL;
    if (hook && find_bias(mappings, loader, &bias))
        image->loader_hook = hook->address + bias;
    return base == 0 || image->loader_hook != 0;
}
