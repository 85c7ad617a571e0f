#include "profgrind/laps.h"

#include "profgrind/machine.h"

/* A block's rank has its number above these bits, and an offset in it below. */
enum { OFFSET_BITS = 16 };
#define NO_HEAD (~(UWord)0)

UWord laps_watched_ranks;
static LIST(LapBlock *) blocks; /* in the order in which they first ran */
static const Function *watched;
static const Thread *runner;
static UWord depth; /* of the frame, once it has run a block */
static UWord head = NO_HEAD, returns;
static bool has_raised_iterations;

static UWord raised_iterations(void)
{
    return plan.settings.warm_up + 2;
}

/* Google Benchmark has put a name before the number. Where that is not the number, an argument is a pointer. */
static void raise_argument(void)
{
    UWord iterations = raised_iterations();
    for (UInt number = 2; number <= 3 && !has_raised_iterations; number++) {
        has_raised_iterations = register_of(self->id, argument_register(number)) == 1;
        if (has_raised_iterations)
            set_register(self->id, argument_register(number), iterations);
    }
}

/* Rust orders a struct's fields as it likes. criterion's others are a pointer and zeros. */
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
    has_raised_iterations = found == 1 && write_program(address + index * sizeof *fields, raised_iterations());
}

void laps_raise_iterations(UInt habits)
{
    has_raised_iterations = false;
    (habits & TAKES_ITERATIONS ? raise_argument : raise_field)();
}

static void forget_blocks(void)
{
    EACH (block, blocks)
        (*block)->rank = 0;
    blocks.count = 0;
    head = NO_HEAD;
    depth = returns = 0;
}

void laps_begin(Function *function)
{
    forget_blocks();
    function->may_have_laps = true;
    watched = function;
    runner = self;
    laps_watched_ranks = NO_HEAD;
}

bool laps_are_of(const Function *function)
{
    return function == watched;
}

/* Code may run on into the head, so a block that has not run before can still be a return to it. Returns whether it is
 * all new. */
static bool give_rank(LapBlock *block)
{
    APPEND(blocks, block);
    LapBlock **earlier = blocks.items;
    while ((*earlier)->start >= block->end || (*earlier)->end <= block->start)
        earlier++;
    block->rank = (UWord)(earlier - blocks.items + 1) << OFFSET_BITS |
                  (VG_MAX(block->start, (*earlier)->start) - (*earlier)->start);
    return *earlier == block;
}

bool laps_on_block(LapBlock *block)
{
    if (self != runner || block->function != watched)
        return false;
    UWord here = self->cursor.top - self->frames;
    depth = depth ? depth : here;
    if (here != depth || (!block->rank && give_rank(block)) || block->rank > head)
        return false;
    returns = block->rank < head ? 1 : returns + 1;
    head = block->rank;
    laps_watched_ranks = returns > raised_iterations() ? head : head + 1;
    return laps_are_counting();
}

bool laps_are_counting(void)
{
    return returns == plan.settings.warm_up;
}

/* A loop with its test at the top comes back once more. */
bool laps_hold(void)
{
    return has_raised_iterations && (returns == raised_iterations() - 1 || returns == raised_iterations());
}

void laps_end(void)
{
    forget_blocks();
    watched = NULL;
    laps_watched_ranks = 0;
    has_raised_iterations = false;
}
