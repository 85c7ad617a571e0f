#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

enum { FIRST_CHUNK = 1024, MAX_CHUNK_SIZE = 256 * 1024, ALIGNMENT = alignof(max_align_t) };

struct ArenaBlock {
    alignas(max_align_t) ArenaBlock *newer;
    ArenaBlock *older;
};

void *arena_resize(Arena *arena, void *memory, size_t size)
{
    ArenaBlock *old = memory ? (ArenaBlock *)memory - 1 : NULL;
    ArenaBlock *block = size > PTRDIFF_MAX ? NULL : realloc(old, sizeof *block + size);
    if (!block) {
        fputs("profrun: out of memory\n", stderr);
        _exit(STATUS_FAILED);
    }
    if (!memory)
        *block = (ArenaBlock){.older = arena->blocks};
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        arena->blocks = block;
    return block + 1;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->left) {
        arena->chunk_size = MIN(MAX(2 * arena->chunk_size, FIRST_CHUNK), MAX_CHUNK_SIZE);
        if (size > arena->chunk_size / 4)
            return memset(arena_resize(arena, NULL, size), 0, size);
        arena->next = arena_resize(arena, NULL, arena->chunk_size);
        arena->left = arena->chunk_size;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memset(memory, 0, size);
}

void arena_release(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (Arena){0};
}
