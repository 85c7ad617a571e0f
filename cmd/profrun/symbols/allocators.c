#include "symbols/allocators.h"

#include "symbols/code.h"
#include "symbols/inlines.h"

/* Functions whose arguments have the same meaning. Each name has a space on both sides. */
typedef struct {
    const char *names;
    PlanAllocator shape;
} Family;

static const Family standard[] = {
    {" malloc valloc pvalloc mallocx ", {ALLOCATES, .size = 1}},
    {" calloc ", {ALLOCATES, .size = 1, .times = 2}},
    {" memalign aligned_alloc ", {ALLOCATES, .size = 2}},
    {" posix_memalign ", {ALLOCATES, .size = 3, .result = 1}},
    {" realloc rallocx ", {ALLOCATES, .size = 2, .old = 1}},
    {" reallocarray ", {ALLOCATES, .size = 2, .times = 3, .old = 1}},
    {" free cfree free_sized free_aligned_sized dallocx sdallocx ", {FREES, .old = 1}},
    {" __cxa_allocate_exception ", {.kind = PREPARES_THROW}},
    {0},
};

/* These names are allocators only after a library's prefix, such as mi_. */
static const Family prefixed[] = {
    {" zalloc malloc_small zalloc_small malloc_aligned malloc_aligned_at zalloc_aligned zalloc_aligned_at new "
     "new_nothrow new_aligned new_aligned_nothrow alloc_new aligned_malloc ",
     {ALLOCATES, .size = 1}},
    {" mallocn calloc_aligned calloc_aligned_at new_n alloc_new_n ", {ALLOCATES, .size = 1, .times = 2}},
    {" rezalloc reallocf realloc_aligned realloc_aligned_at rezalloc_aligned rezalloc_aligned_at new_realloc "
     "aligned_realloc ",
     {ALLOCATES, .size = 2, .old = 1}},
    {" reallocn recalloc recalloc_aligned recalloc_aligned_at new_reallocn ",
     {ALLOCATES, .size = 2, .times = 3, .old = 1}},
    {" strdup ", {ALLOCATES, .text = 1}},
    {" strndup ", {ALLOCATES, .text = 1, .size = 2}},
    {" free_size free_aligned free_size_aligned aligned_free ", {FREES, .old = 1}},
    {0},
};

/* Rust's symbols end with these names. The scope before them differs between versions of rustc. */
static const Family of_rust[] = {
    {" __rust_alloc __rust_alloc_zeroed __rg_alloc __rg_alloc_zeroed ", {ALLOCATES, .size = 1}},
    {" __rust_realloc __rg_realloc ", {ALLOCATES, .size = 4, .old = 1}},
    {" __rust_dealloc __rg_dealloc ", {FREES, .old = 1}},
    {0},
};

static PlanAllocator shape_in(const Family *family, const char *name)
{
    size_t length = strlen(name);
    for (; length && family->names; family++)
        for (const char *found = family->names; (found = strstr(found + 1, name));)
            if (found[-1] == ' ' && found[length] == ' ')
                return family->shape;
    return (PlanAllocator){0};
}

static bool is_standard_overload(const char *arguments)
{
    return arguments &&
           (!*arguments || *arguments == '@' || starts_with(arguments, "St11align_val_t") ||
            starts_with(arguments, "RKSt9nothrow_t")) &&
           !strchr(arguments, '.');
}

bool is_operator_new(const char *symbol)
{
    return is_standard_overload(after(symbol, starts_with(symbol, "_Znwm") ? "_Znwm" : "_Znam"));
}

static bool is_operator_delete(const char *symbol)
{
    const char *arguments = after(symbol, starts_with(symbol, "_ZdlPv") ? "_ZdlPv" : "_ZdaPv");
    return is_standard_overload(arguments ? arguments + (*arguments == 'm') : NULL);
}

/* mimalloc has a mi_heap_* variant of most functions, with a heap as its first argument. */
static PlanAllocator shape_after_prefix(const char *name)
{
    const char *of_heap = equal(name, "heap_new") ? NULL : after(name, "heap_");
    PlanAllocator shape = shape_in(standard, of_heap ? of_heap : name);
    shape = shape.kind ? shape : shape_in(prefixed, of_heap ? of_heap : name);
    uint8_t *arguments[] = {&shape.size, &shape.times, &shape.text, &shape.old};
    for (size_t i = 0; of_heap && i < COUNT_OF(arguments); i++)
        *arguments[i] += *arguments[i] != 0;
    return of_heap && shape.kind == FREES ? (PlanAllocator){0} : shape;
}

static PlanAllocator shape_of(const char *symbol, Strings prefixes)
{
    if (starts_with(symbol, "_Z"))
        return is_operator_new(symbol)      ? (PlanAllocator){ALLOCATES, .size = 1}
               : is_operator_delete(symbol) ? (PlanAllocator){FREES, .old = 1}
                                            : (PlanAllocator){0};
    const char *in_rust = starts_with(symbol, "_R") ? strstr(symbol, "___rustc") : NULL;
    if (in_rust || starts_with(symbol, "__r")) {
        const char *name = in_rust ? strstr(in_rust + 2, "___r") : NULL;
        return shape_in(of_rust, name ? name + 1 : symbol);
    }
    EACH (prefix, prefixes)
        if (starts_with(symbol, *prefix))
            return shape_after_prefix(after(symbol, *prefix));
    return shape_in(standard, symbol);
}

Allocators allocators_of(Arena *arena, const Object *object)
{
    static const char *const known[] = {"mi_", "je_", "_rjem_", "tc_", "scalable_"};
    /* Any of these shows that a library is present. A static link keeps only the functions that are used. */
    static const char *const signs[] = {"malloc", "malloc_aligned", "mallocx"};
    Strings prefixes = {0};
    Allocators allocators = {0};
    for (size_t i = 0; i < COUNT_OF(known) * COUNT_OF(signs); i++)
        if (object_function(object, format(arena, "%s%s", known[i / COUNT_OF(signs)], signs[i % COUNT_OF(signs)])))
            strings_add_once(arena, &prefixes, known[i / COUNT_OF(signs)]);
    EACH (symbol, object->functions) {
        PlanAllocator shape = shape_of(symbol->name, prefixes);
        if (shape.kind && !symbol->is_ifunc && !object->is_loader)
            PUSH(arena, allocators, (Allocator){symbol->address, shape});
    }
    return allocators;
}

bool is_rust_allocator(const char *name)
{
    return ends_with(name, "__rust_alloc") || ends_with(name, "__rust_alloc_zeroed") ||
           ends_with(name, "__rust_realloc") || ends_with(name, "__rdl_alloc");
}

bool is_in_rust_allocator_frame(const SourceFrame *frame)
{
    while (frame && !is_rust_allocator(frame->name))
        frame = frame->caller;
    return frame != NULL;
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
bool has_own_rust_allocator(const Object *object)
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
