/* Represents a thread's stack as one value: the path of edges from its outermost frame. Paths are interned, and each
 * thread caches the paths of its frames, so a lookup costs one step for each frame that is new since the last.
 *
 * Recursion can make a huge number of distinct stacks. So when a path reaches one of its own nodes again through
 * recursive calls alone, it is cut back to that node. It still holds each function's outermost call. */
#pragma once

#include "profgrind/frames.h"

typedef struct Path {
    struct PathKey {
        struct Path *parent; /* NULL at the bottom of a thread's stack, or of a signal handler's */
        const Edge *edge;
    } key;
    struct Path *shortest;   /* itself, or the ancestor that it is cut back to */
    struct Path *last_child; /* the one that was last looked for */
    void *last_use;          /* a cache for heap.c */
} Path;

void paths_init(void);
/* The frame must be the running thread's. */
Path *path_to(const Frame *frame);
void paths_end_thread(void);
