/* A thread's stack as one value: a path of edges from its bottom. Paths are interned, and each thread remembers those
 * of its frames, so finding one costs a step for each frame that is new since the last time.
 *
 * A recursion may have more stacks than it makes calls. So a path that comes back to a node which it has, through
 * nothing but recursive calls, goes on from there. It still has each function's outermost call. */
#pragma once

#include "profgrind/frames.h"

typedef struct Path {
    struct PathKey {
        struct Path *parent; /* NULL at the bottom of a thread's stack, or of a signal handler's */
        const Edge *edge;
    } key;
    struct Path *shortest;   /* itself, or the ancestor that it comes back to */
    struct Path *last_child; /* the one that was last looked for */
    void *last_use;          /* for its user to remember something */
} Path;

void paths_init(void);
/* Of a frame of the running thread. */
Path *path_to(const Frame *frame);
void paths_end_thread(void);
