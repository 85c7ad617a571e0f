#include "profgrind/rest.h"

#include "profgrind/counts.h"
#include "profgrind/regions.h"
#include "profgrind/stacks.h"

/* Estimated costs, as the number of blocks that must run without instrumentation to save as much time. The first is for
 * discarding all translations, and the second for translating one block twice more. */
enum { PRICE_OF_DISCARDING = 2000000, PRICE_OF_TRANSLATION = 30000 };
enum { MAX_PATIENCE = 1 << 20 };

static enum { AWAKE, RESTING, RESTING_FOR_GOOD } state;
static bool has_left_own_stack, may_have_helpers;
static ULong now, idle_since, rest_began, translations, price, patience = 1;

static bool is_finished(void)
{
    return plan.board->is_over || (regions_are_finished() && !plan.settings.counts_heap);
}

void rest_init(void)
{
    state = is_finished() ? RESTING_FOR_GOOD : plan.settings.may_rest ? RESTING : AWAKE;
    if (state == AWAKE)
        counts_notice(NOTICE_WOKE, 0);
}

bool is_resting(void)
{
    return state != AWAKE;
}

bool rests_for_good(void)
{
    return state == RESTING_FOR_GOOD;
}

void rest_note_translation(void)
{
    translations++;
}

static void discard_all(void)
{
    VG_(discard_translations)(VKI_PAGE_SIZE, -(ULong)VKI_PAGE_SIZE, "profgrind");
}

/* After a rest that was too short to save time, the tool waits longer before the next. That bounds the time that any
 * pattern of calls can waste. */
void rest_wake(const RoleSet *roles)
{
    patience = now - rest_began < price ? VG_MIN(8 * patience, MAX_PATIENCE) : VG_MAX(patience / 2, 1);
    state = AWAKE;
    idle_since = now;
    translations = 0;
    counts_notice(NOTICE_WOKE, roles ? roles->number : 0);
}

/* A fiber's regions depend on the code that made it, so the first switch to a fiber ends resting for good. */
void rest_on_move(Registers *registers, Addr sp)
{
    if (is_on_own_stack(self->id, sp))
        return;
    has_left_own_stack = has_fibers = true;
    registers->host_EvC_COUNTER = 0;
}

static void wake_and_discard(void)
{
    rest_wake(NULL);
    discard_all();
}

/* Without instrumentation, a jump out of the handler would not be seen. */
void rest_on_signal(void)
{
    if (state == RESTING)
        wake_and_discard();
}

void rest_on_thread(void)
{
    may_have_helpers = plan.settings.has_helpers;
    if (state == RESTING && may_have_helpers)
        wake_and_discard();
}

static bool is_idle(void)
{
    EACH_THREAD (thread)
        if (frame_node(thread->cursor.top)->key.scope->key.state != first_stack_state || thread->enters_handler)
            return false;
    return true;
}

static void begin_rest(void)
{
    EACH_THREAD (thread) {
        frames_choose_thread(thread->id);
        stacks_end_thread();
    }
    rest_began = now;
    discard_all();
}

void rest_on_scheduler(ULong blocks_run)
{
    now = blocks_run;
    if (state == RESTING && has_left_own_stack)
        wake_and_discard();
    if (state != AWAKE)
        return;
    if (is_finished()) {
        state = RESTING_FOR_GOOD;
        begin_rest();
        regions_report();
        counts_notice(NOTICE_FINISHED, 0);
        return;
    }
    if (!plan.settings.may_rest || has_fibers || may_have_helpers)
        return;
    if (top_node()->key.scope->key.state != first_stack_state)
        idle_since = now;
    price = PRICE_OF_DISCARDING + PRICE_OF_TRANSLATION * translations;
    if (now - idle_since < patience * price)
        return;
    idle_since = now;
    if (is_idle()) {
        state = RESTING;
        begin_rest();
        counts_notice(NOTICE_RESTS, 0);
    }
}
