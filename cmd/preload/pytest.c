/* Loaded by the plug-in for pytest, through ctypes. A test's region is one call of profrun_test_body.
 *
 * What Python's allocator costs depends on how full its pools are, and so on all that pytest has done before. So a fork
 * gets an allocator of the same kind, whose pools are empty. */
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/valgrind.h>

#include "profgrind/exchange.h"

#define EXPORTED __attribute__((visibility("default")))

/* These are the same in every version of Python, so this file builds without Python's headers. */
typedef struct {
    void *context;
    void *(*allocate)(void *context, size_t size);
    void *(*allocate_zeroed)(void *context, size_t count, size_t size);
    void *(*resize)(void *context, void *block, size_t size);
    void (*release)(void *context, void *block);
} Allocator;
enum { DOMAIN_OF_MEMORY = 1, DOMAIN_OF_OBJECTS };
void PyMem_GetAllocator(int domain, Allocator *allocator);
void PyMem_SetAllocator(int domain, Allocator *allocator);
void *PyObject_Call(void *callable, void *arguments, void *keywords);

EXPORTED void *profrun_test_body(const char *name, void *callable, void *arguments, void *keywords);
EXPORTED void profrun_note_streams(void);
EXPORTED int profrun_may_fork(void);
EXPORTED void profrun_renew_allocator(void);

/* profgrind reads `name` when this function is entered. The volatile prevents a tail call, which would remove the
 * frame. */
void *profrun_test_body(const char *name, void *callable, void *arguments, void *keywords)
{
    void *volatile result = PyObject_Call(callable, arguments, keywords);
    (void)name;
    return result;
}

void profrun_note_streams(void)
{
    VALGRIND_DO_CLIENT_REQUEST_STMT(PROFGRIND_NOTE_STREAMS, 0, 0, 0, 0, 0);
}

int profrun_may_fork(void)
{
    return (int)VALGRIND_DO_CLIENT_REQUEST_EXPR(0, PROFGRIND_MAY_FORK, 0, 0, 0, 0, 0);
}

/* Sets and dictionaries hash an object by its address, so the heap is aligned to keep the low bits the same in each
 * run. */
enum { UNIT = 16, POOL_SIZE = 1 << 16, LARGEST_BLOCK = POOL_SIZE / 4, POOL_COUNT = 1 << 16, ALIGNMENT = 1 << 26 };
#define HEAP_SIZE ((size_t)POOL_SIZE * POOL_COUNT)

typedef struct {
    void *freed; /* a free list, linked through the first word of each block */
    char *unused, *end;
} SizeClass;

static char *heap;
static size_t pools_used;
static uint16_t units_of_pool[POOL_COUNT];
static SizeClass classes[LARGEST_BLOCK / UNIT + 1];

/* Returns 0 for a block that came from the earlier allocator. */
static size_t units_of(const void *block)
{
    size_t offset = (uintptr_t)block - (uintptr_t)heap;
    return offset < HEAP_SIZE ? units_of_pool[offset / POOL_SIZE] : 0;
}

static void *allocate(void *context, size_t size)
{
    const Allocator *earlier = context;
    if (size - 1 >= LARGEST_BLOCK || pools_used == POOL_COUNT)
        return earlier->allocate(earlier->context, size);
    size_t units = (size + UNIT - 1) / UNIT;
    SizeClass *class = &classes[units];
    void *block = class->freed;
    if (block) {
        class->freed = *(void **)block;
        return block;
    }
    if ((size_t)(class->end - class->unused) < units * UNIT) {
        class->unused = heap + pools_used * POOL_SIZE;
        class->end = class->unused + POOL_SIZE;
        units_of_pool[pools_used++] = (uint16_t)units;
    }
    class->unused += units * UNIT;
    return class->unused - units * UNIT;
}

static void *allocate_zeroed(void *context, size_t count, size_t size)
{
    const Allocator *earlier = context;
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > LARGEST_BLOCK)
        return earlier->allocate_zeroed(earlier->context, count, size);
    void *block = allocate(context, total);
    return block ? memset(block, 0, total) : NULL;
}

static void release(void *context, void *block)
{
    const Allocator *earlier = context;
    size_t units = units_of(block);
    if (units) {
        *(void **)block = classes[units].freed;
        classes[units].freed = block;
    } else if (block) {
        earlier->release(earlier->context, block);
    }
}

/* A block that grows gets spare room, because realloc too can often grow a block in place. */
static void *resize(void *context, void *block, size_t size)
{
    const Allocator *earlier = context;
    size_t room = units_of(block) * UNIT;
    if (block && !room)
        return earlier->resize(earlier->context, block, size);
    if (block && size <= room)
        return block;
    void *larger = allocate(context, block && size < LARGEST_BLOCK / 2 ? size + size / 2 : size);
    if (larger && block) {
        memcpy(larger, block, room);
        release(context, block);
    }
    return larger;
}

/* Calls after the first do nothing. */
void profrun_renew_allocator(void)
{
    static Allocator earlier[DOMAIN_OF_OBJECTS + 1];
    char *room = heap ? MAP_FAILED
                      : mmap(NULL, HEAP_SIZE + ALIGNMENT, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return;
    heap = room + (ALIGNMENT - (uintptr_t)room % ALIGNMENT);
    for (int domain = DOMAIN_OF_MEMORY; domain <= DOMAIN_OF_OBJECTS; domain++) {
        PyMem_GetAllocator(domain, &earlier[domain]);
        PyMem_SetAllocator(domain, &(Allocator){&earlier[domain], allocate, allocate_zeroed, resize, release});
    }
}
