#include "profgrind/laps.h"

#include "profgrind/machine.h"

/* A rank holds the number of a block in its high bits, and an offset into that block in these low bits. */
enum { OFFSET_BITS = 16 };

static LIST(LapBlock *) blocks; /* in the order in which they first ran */
static const Function *watched;
static const Thread *runner;
static UWord depth; /* of the frame, once it has run a block */
static const LapBlock *head;
static UWord blocks_at_head; /* how many blocks had run at the last return to the head */
static enum { LAP_AHEAD, LAP_OPEN, LAP_CLOSED } lap;
static bool has_raised_iterations;

/* In some versions of Google Benchmark a name comes before the number of iterations. Whichever of the two arguments is
 * not that number is a pointer, and so is never 1. */
static void raise_argument(void)
{
    for (UInt number = 2; number <= 3 && !has_raised_iterations; number++) {
        has_raised_iterations = register_of(self->id, argument_register(number)) == 1;
        if (has_raised_iterations)
            set_register(self->id, argument_register(number), plan.settings.iterations);
    }
}

/* Rust may reorder a struct's fields, so this looks for the only word that is 1. criterion's other fields are a pointer
 * and zeros. */
static void raise_field(void)
{
    UWord fields[6], found = 0, index = 0;
    Addr address = register_of(self->id, argument_register(1));
    if (!read_program(address, fields, sizeof fields))
        return;
    for (UInt i = 0; i < sizeof fields / sizeof *fields; i++)
        if (fields[i] == 1) {
            found++;
            index = i;
        }
    has_raised_iterations = found == 1 && write_program(address + index * sizeof *fields, plan.settings.iterations);
}

void laps_raise_iterations(UInt habits)
{
    has_raised_iterations = false;
    (habits & TAKES_ITERATIONS ? raise_argument : raise_field)();
}

static void forget_blocks(void)
{
    EACH (block, blocks)
        (*block)->rank = (*block)->returns = (*block)->is_ignored = 0;
    blocks.count = depth = 0;
    head = NULL;
}

void laps_begin(Function *function)
{
    forget_blocks();
    function->may_have_laps = true;
    watched = function;
    runner = self;
}

bool laps_are_of(const Function *function)
{
    return function == watched;
}

/* Execution may fall through into the head, so a block that has not run before can still be a return to the head.
 * Returns whether none of the block's instructions has run before. */
static bool give_rank(LapBlock *block)
{
    APPEND(blocks, block);
    LapBlock **earlier = blocks.items;
    while ((*earlier)->start >= block->end || (*earlier)->end <= block->start)
        earlier++;
    block->rank = (UWord)(earlier - blocks.items + 1) << OFFSET_BITS |
                  (VG_MAX(block->start, (*earlier)->start) - (*earlier)->start);
    while ((*earlier)->rank != block->rank)
        earlier++;
    block->first_of_rank = *earlier;
    return block->rank >> OFFSET_BITS == blocks.count;
}

/* The block has run too often to be the head. If it is the current head, or a loop around it, that head is dropped. */
static void ignore(LapBlock *block)
{
    block->is_ignored = true;
    if (head && block->rank <= head->rank)
        head = NULL;
}

static bool return_to_head(void)
{
    blocks_at_head = blocks.count;
    if (lap != LAP_AHEAD || head->returns < plan.settings.warm_up) {
        lap = lap == LAP_OPEN ? LAP_CLOSED : lap;
        return false;
    }
    EACH (block, blocks)
        (*block)->is_ignored = false;
    lap = LAP_OPEN;
    return true;
}

bool laps_on_block(LapBlock *block)
{
    if (self != runner || block->function != watched)
        return false;
    UWord here = self->cursor.top - self->frames;
    depth = depth ? depth : here;
    if (here != depth || (!block->rank && give_rank(block)))
        return false;
    if (++block->first_of_rank->returns > plan.settings.iterations) {
        ignore(block);
        return false;
    }
    if (!head || block->rank < head->rank || block->rank >> OFFSET_BITS > blocks_at_head) {
        head = block->first_of_rank;
        lap = LAP_AHEAD;
    }
    return block->first_of_rank == head && return_to_head();
}

bool laps_are_counting(void)
{
    return head && lap == LAP_OPEN;
}

bool laps_hold(void)
{
    return has_raised_iterations && head && lap == LAP_CLOSED;
}

void laps_end(void)
{
    forget_blocks();
    watched = NULL;
    has_raised_iterations = false;
}
