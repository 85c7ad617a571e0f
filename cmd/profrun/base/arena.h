/* An arena holds memory that is released all at once. If memory runs out, the process exits with status 125. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* These two evaluate an argument twice. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct ArenaBlock ArenaBlock;

/* A zeroed Arena is ready for use, and may be moved by assignment while no pointer to it is kept. */
typedef struct {
    ArenaBlock *blocks;
    char *next;
    size_t left;
    size_t chunk_size;
} Arena;

/* Declares an arena that is released when its scope ends. */
#define SCRATCH(name) __attribute__((cleanup(arena_release))) Arena name = {0}

/* Returns zeroed memory. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);
/* Like realloc. `memory` is NULL or came from arena_resize; new bytes are not zeroed. */
__attribute__((returns_nonnull)) void *arena_resize(Arena *arena, void *memory, size_t size);
void arena_release(Arena *arena);

#define NEW(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (count)))

/* A growing array whose items belong to an arena. A zeroed one is empty. */
#define VECTOR(type) \
    struct { \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count, capacity; \
    }

#define PUSH(arena, vector, ...) \
    do { \
        if ((vector).count == (vector).capacity) { \
            (vector).capacity = (vector).capacity ? 2 * (vector).capacity : 4; \
            (vector).items = arena_resize((arena), (vector).items, (vector).capacity * sizeof *(vector).items); \
        } \
        (vector).items[(vector).count] = __VA_ARGS__; \
        (vector).count++; \
    } while (0)

/* The element at `index`, which must exist. */
#define AT(vector, index) (assert((size_t)(index) < (vector).count && (vector).items), &(vector).items[index])

/* `item` points at each element in turn. The vector must not grow meanwhile. */
#define EACH(item, vector) \
    for (__typeof__(&*(vector).items) item = (vector).items; /* NOLINT(bugprone-macro-parentheses) */ \
         (item) && (item) < (vector).items + (vector).count; (item)++)

/* Drops the elements for which the condition is false. `item` points at each in turn. */
#define KEEP_THOSE(vector, item, condition) \
    do { \
        size_t kept_so_far = 0; \
        EACH (item, vector) \
            if (condition) \
                (vector).items[kept_so_far++] = *(item); \
        (vector).count = kept_so_far; \
    } while (0)

#define SORT(vector, compare) \
    do { \
        if ((vector).count > 1) \
            qsort((vector).items, (vector).count, sizeof *(vector).items, (compare)); \
    } while (0)

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
