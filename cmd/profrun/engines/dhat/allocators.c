#include "engines/dhat/allocators.h"

#include "base/files.h"
#include "engines/measurement.h"
#include "symbols/demangle.h"
#include "symbols/inlines.h"

bool is_replaced_allocator(const char *symbol)
{
    static const char *const names[] = {"malloc",        "calloc", "realloc", "reallocarray",  "memalign",
                                        "aligned_alloc", "valloc", "pvalloc", "posix_memalign"};
    if (!symbol)
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (symbol_is(symbol, names[i]))
            return true;
    /* operator new and new[], plain, aligned or nothrow; one with other arguments is the user's own. */
    const char *arguments = after(symbol, starts_with(symbol, "_Znwm") ? "_Znwm" : "_Znam");
    return arguments && (!*arguments || *arguments == '@' || starts_with(arguments, "St11align_val_t") ||
                         starts_with(arguments, "RKSt9nothrow_t"));
}

/* Its scope differs from one compiler to the next. */
static bool is_rust_allocator(const char *name)
{
    return ends_with(name, "__rust_alloc") || ends_with(name, "__rust_alloc_zeroed") || ends_with(name, "__rdl_alloc");
}

bool is_in_rust_allocator(const CodePlace *place)
{
    bool is_found = is_rust_allocator(place->key.name);
    for (const SourceFrame *frame = place->site.frame; frame && !is_found; frame = frame->caller)
        is_found = is_rust_allocator(frame->name);
    return is_found;
}

static const Symbol *symbol_ending_in(const Object *object, const char *ending)
{
    EACH (symbol, object->functions)
        if (ends_with(symbol->name, ending))
            return symbol;
    return NULL;
}

/* Every allocation goes to __rust_alloc, and without a #[global_allocator], from there to __rdl_alloc. LTO inlines
 * both. */
static bool has_own_rust_allocator(const Object *object)
{
    SCRATCH(arena);
    const Symbol *entry = symbol_ending_in(object, "__rust_alloc");
    if (entry)
        return symbol_ending_in(object, "__rg_alloc") ||
               (!symbol_ending_in(object, "__rdl_alloc") &&
                !code_calls_import(object, entry->address, entry->size, "malloc"));
    InlineQuery queries[] = {{.pattern = pattern_compile(&arena, "__rust_alloc")},
                             {.pattern = pattern_compile(&arena, "__rdl_alloc")}};
    if (symbol_ending_in(object, "rust_eh_personality"))
        find_inlined(&arena, object, queries, COUNT_OF(queries));
    return queries[0].found.count && !queries[1].found.count;
}

/* A library that has a malloc is replaced, and maps memory only to get ready for calls that never come. */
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
