#include "engines/dhat/allocators.h"

#include "base/files.h"
#include "engines/measurement.h"
#include "symbols/allocators.h"
#include "symbols/demangle.h"

bool is_replaced_allocator(const char *symbol)
{
    static const char *const names[] = {"malloc",        "calloc", "realloc", "reallocarray",  "memalign",
                                        "aligned_alloc", "valloc", "pvalloc", "posix_memalign"};
    if (!symbol)
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (symbol_is(symbol, names[i]))
            return true;
    return is_operator_new(symbol);
}

bool is_in_rust_allocator(const CodePlace *place)
{
    return is_rust_allocator(place->key.name) || is_in_rust_allocator_frame(place->site.frame);
}

/* Warns of code that took memory from the system. A library that defines malloc is skipped: DHAT replaces that malloc,
 * so the memory that the library maps is never used. */
static bool warn_of_mappers(Arena *arena, Places *places, const Image *image, Caveats *caveats)
{
    Strings mappers = {0};
    EACH (address, image->mappers) {
        const CodePlace *place = places_find(places, image, &(HeapFrame){.address = *address - 1, .name = ""});
        if (place->object && !object_function(place->object, "malloc"))
            strings_add_once(
                arena, &mappers,
                place->function && place->function->symbol
                    ? format(arena, "'%s' in %s", brief_name(arena, place->key.name), path_base(place->object->path))
                    : path_base(place->object->path));
    }
    if (mappers.count)
        WARN(arena, *caveats, LOST_ALLOCATIONS,
             "%s took memory straight from the system, and DHAT does not see what is allocated from that; if a region "
             "uses such an allocator, make the program use malloc for this run",
             join_some(arena, mappers, 3));
    return mappers.count > 0;
}

void warn_of_unseen_allocators(Arena *arena, Places *places, const Image *image, bool saw_rust_allocator,
                               Caveats *caveats)
{
    if (warn_of_mappers(arena, places, image, caveats) || image->is_forked || saw_rust_allocator)
        return;
    EACH (placed, image->objects)
        if (placed->object->is_executable && has_own_rust_allocator(placed->object))
            WARN(arena, *caveats, LOST_ALLOCATIONS,
                 "%s has a #[global_allocator] that never called malloc, so DHAT does not see its allocations; build "
                 "it with std::alloc::System for this run",
                 path_base(placed->object->path));
}
