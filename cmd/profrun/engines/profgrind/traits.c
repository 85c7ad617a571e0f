#include "engines/profgrind/traits.h"

#include "engines/valgrind/counting.h"

typedef struct {
    const char *pattern;
    unsigned traits;
} Known;

static const Known of_threads[] = {
    {"pthread_mutex_*lock", WAITS_FOR_LOCK},
    {"pthread_rwlock_*lock", WAITS_FOR_LOCK},
    {"__lll_lock_wait*", WAITS_FOR_LOCK},
    {"__lock", WAITS_FOR_LOCK},
    {"GOMP_critical*_start", WAITS_FOR_LOCK},
    {"GOMP_atomic_start", WAITS_FOR_LOCK},
    {"omp_set_*lock", WAITS_FOR_LOCK},
    {"__kmpc_critical*", WAITS_FOR_LOCK},
    {"_ZN3std*_contended*", WAITS_FOR_LOCK},
    {"_RNv*3std*_contended*", WAITS_FOR_LOCK},
    {"_ZN11parking_lot*lock*_slow*", WAITS_FOR_LOCK},
    {"_RNv*11parking_lot*lock*_slow*", WAITS_FOR_LOCK},
    {"execute_native_thread_routine", LAUNCHES_THREADS},
    {"_ZN3std*12thread_start*", LAUNCHES_THREADS},
    {"_RNv*3std*12thread_start*", LAUNCHES_THREADS},
    {"thread_entryPoint", LAUNCHES_THREADS},
    {"g_thread_proxy", LAUNCHES_THREADS},
    {0},
};

/* Where libc or an allocator is linked statically, the functions that map memory for its own use are recognised by
 * name. */
static const Known of_heap[] = {
    {"mmap", ASKS_KERNEL},
    {"mmap64", ASKS_KERNEL},
    {"mremap", ASKS_KERNEL},
    {"brk", ASKS_KERNEL},
    {"sbrk", ASKS_KERNEL},
    {"syscall", ASKS_KERNEL},
    {"exit", EXITS_IN_ORDER},
    {"__libc_setup_tls", MAPS_FOR_ITSELF},
    {"_dl_*", MAPS_FOR_ITSELF},
    {"je_pages_*", MAPS_FOR_ITSELF},
    {"_rjem_je_pages_*", MAPS_FOR_ITSELF},
    {"os_pages_map*", MAPS_FOR_ITSELF},
    {"mi_unix_mmap*", MAPS_FOR_ITSELF},
    {"unix_mmap*", MAPS_FOR_ITSELF},
    {"_mi_prim_alloc", MAPS_FOR_ITSELF},
    {0},
};

static unsigned traits_among(const Known *known, const char *symbol)
{
    for (; known->pattern; known++)
        if (known->pattern[0] == symbol[0] && known->pattern[1] == symbol[1] && glob_match(known->pattern, symbol))
            return known->traits;
    return 0;
}

unsigned traits_of_symbol(const PlanSettings *settings, const char *symbol)
{
    return (settings->has_helpers ? traits_among(of_threads, symbol) : 0) |
           (settings->counts_heap ? traits_among(of_heap, symbol) : 0);
}

/* Python keeps its frames in small mappings, whichever allocator it is told to use. */
unsigned traits_of_all_code(const PlanSettings *settings, const Object *object)
{
    bool launches = settings->has_helpers && object->soname && starts_with(object->soname, "libstdc++.so");
    if (!settings->counts_heap)
        return launches ? LAUNCHES_THREADS : 0;
    bool has_heap = object->soname && (object->is_loader || object_function(object, "malloc"));
    return (launches ? LAUNCHES_THREADS : 0) | (has_heap ? MAPS_FOR_ITSELF : 0) |
           (is_python(object) ? MAPS_SMALL_STACKS : 0);
}
