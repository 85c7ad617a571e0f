#include "profgrind/paths.h"

#include "pub_tool_threadstate.h"

/* A cached path. `began` identifies its frame, since no two frames at one depth begin at the same clock. */
typedef struct {
    const Edge *edge;
    ULong began;
    Path *path;
} Known;

static Table paths = {"stacks that allocate", sizeof(struct PathKey), sizeof(Path), NULL, 0, 0};
static LIST(Known) *known_by_threads;

void paths_init(void)
{
    known_by_threads = allocate(VG_N_THREADS * sizeof *known_by_threads);
}

static Path *step(Path *parent, const Edge *edge)
{
    if (parent && parent->last_child && parent->last_child->key.edge == edge)
        return parent->last_child->shortest;
    Path *path = table_put(&paths, &(struct PathKey){parent, edge}, NULL);
    if (parent)
        parent->last_child = path;
    if (path->shortest)
        return path->shortest;
    path->shortest = path;
    for (Path *up = parent; up && up->key.edge->outer; up = up->key.parent)
        if (up->key.edge->key.callee == edge->key.callee)
            return path->shortest = up;
    return path;
}

static bool begins_handler(const Frame *frame)
{
    return frame->extras && frame->extras->run && frame->extras->run->kind == RUN_OF_HANDLER;
}

Path *path_to(const Frame *frame)
{
    __typeof__(known_by_threads) list = &known_by_threads[self->id];
    const Frame *frames = self->frames;
    UInt depth = frame - frames, valid = depth;
    if (depth >= list->capacity)
        list->items = reserve(list->items, &list->capacity, depth + 1, sizeof(Known));
    Known *known = list->items;
    while (valid > 0 && (known[valid].began != frames[valid].began || known[valid].edge != frames[valid].edge))
        valid--;
    for (UInt i = valid + 1; i <= depth; i++)
        known[i] = (Known){frames[i].edge, frames[i].began,
                           step(begins_handler(&frames[i]) ? NULL : known[i - 1].path, frames[i].edge)};
    return known[depth].path;
}

void paths_end_thread(void)
{
    __typeof__(known_by_threads) list = &known_by_threads[self->id];
    VG_(free)(list->items);
    *list = (__typeof__(*list)){0};
}
