#include "profgrind/spins.h"

#include "pub_tool_threadstate.h"

typedef struct {
    ULong count; /* at the last look */
    bool is_in_loop;
} Watched;

typedef struct {
    enum { IDLE, HAS_FRAME, HAS_BLOCKS, AWAITS_OUTCOME } step;
    ULong began; /* by the thread's clock */
    UInt depth;  /* this and the next two identify the frame */
    Addr sp;
    const Node *node;
    LIST(Watched) slots;
    UWord signature; /* of the loop's blocks */
    Spin spin;
} Experiment;

static Experiment *experiments;

void spins_init(void)
{
    experiments = allocate(VG_N_THREADS * sizeof *experiments);
}

void spins_begin(void)
{
    experiments[self->id].step = IDLE;
    experiments[self->id].began = self->cursor.clock;
}

static bool is_open(const Thread *thread, const Experiment *experiment)
{
    const Frame *frame = thread->frames + experiment->depth;
    return frame <= thread->cursor.top && frame->sp == experiment->sp && frame_node(frame) == experiment->node;
}

static void look(Experiment *experiment)
{
    UInt count = experiment->node->key.function->slots.count;
    while (experiment->slots.count < count)
        APPEND(experiment->slots, (Watched){0});
    for (UInt i = 0; i < count; i++)
        experiment->slots.items[i].count = experiment->node->slots[i].count;
}

static bool has_run(const Experiment *experiment, UInt slot)
{
    const Node *node = experiment->node;
    ULong before = slot < experiment->slots.count ? experiment->slots.items[slot].count : 0;
    return node->key.function->slots.items[slot] && node->slots[slot].count > before;
}

void spins_choose_frame(void)
{
    Experiment *experiment = &experiments[self->id];
    const Frame *frame = self->cursor.top;
    while (frame > self->frames && frame->began > experiment->began)
        frame--;
    experiment->depth = frame - self->frames;
    experiment->sp = frame->sp;
    experiment->node = frame_node(frame);
    experiment->slots.count = 0;
    look(experiment);
    experiment->step = HAS_FRAME;
}

void spins_note_blocks(void)
{
    Experiment *experiment = &experiments[self->id];
    bool goes_on = experiment->step == HAS_FRAME && is_open(self, experiment);
    UWord signature = (UWord)experiment->node;
    for (UInt i = 0; goes_on && i < experiment->slots.count; i++)
        if ((experiment->slots.items[i].is_in_loop = has_run(experiment, i)))
            signature = signature * 31 + i;
    experiment->spin = goes_on && signature == experiment->signature ? experiment->spin : (Spin){0};
    experiment->spin.own += (Long)(self->cursor.clock - experiment->began);
    experiment->signature = signature;
    experiment->step = goes_on ? HAS_BLOCKS : IDLE;
}

bool spins_resume(Long others)
{
    Experiment *experiment = &experiments[self->id];
    if (experiment->step != HAS_BLOCKS)
        return false;
    experiment->spin.others += others;
    experiment->step = others > 0 && is_open(self, experiment) ? AWAITS_OUTCOME : IDLE;
    look(experiment);
    return experiment->step == AWAITS_OUTCOME;
}

Spin spins_outcome(const Thread *thread)
{
    Experiment *experiment = &experiments[thread->id];
    if (experiment->step != AWAITS_OUTCOME)
        return (Spin){0};
    experiment->step = IDLE;
    bool has_left = !is_open(thread, experiment);
    for (UInt i = 0; !has_left && i < experiment->node->key.function->slots.count; i++)
        has_left = has_run(experiment, i) && !(i < experiment->slots.count && experiment->slots.items[i].is_in_loop);
    return has_left ? experiment->spin : (Spin){0};
}
