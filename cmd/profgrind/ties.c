#include "profgrind/ties.h"

#include "pub_tool_threadstate.h"

#include "profgrind/heap.h"

/* The depth of a thread's function. Before it come the placeholder frame, libc's clone, and libc's thread start. */
enum { THREADS_FUNCTION_DEPTH = 3 };

typedef struct Waker {
    struct WakerKey {
        const struct Group *woken;
        struct Group *group;
        const Scope *scope;
    } key;
    struct Waker *next;
} Waker;

typedef struct Group {
    const Function *function;
    Waker *wakers;
} Group;

static Table groups = {"kinds of thread", sizeof(Function *), sizeof(Group), NULL, 0, 0};
static Table wakers = {"kinds of thread", sizeof(struct WakerKey), sizeof(Waker), NULL, 0, 0};
static Table ties = {"kinds of thread", sizeof(struct TieKey), sizeof(Tie), NULL, 0, 0};
static Group main_group, started_group, nameless_group, **groups_of_threads;
static Tie **ties_of_regions;
static bool *has_been_helped;
bool any_region_is_helped;

void ties_init(void)
{
    enum { MAIN_THREAD = 1 };
    groups_of_threads = allocate(VG_N_THREADS * sizeof *groups_of_threads);
    groups_of_threads[MAIN_THREAD] = &main_group;
    ties_of_regions = allocate(plan.settings.region_count * sizeof *ties_of_regions);
    has_been_helped = allocate(plan.settings.region_count);
}

void ties_begin_thread(const Thread *thread)
{
    groups_of_threads[thread->id] = NULL;
}

/* A launcher, such as std::thread's, calls the thread's function through a pointer, and calls its own subroutines
 * directly. A function that has made a tail call is taken for a launcher too, like std::thread's wrapper of a plain
 * function. */
static const Function *function_of_thread(const Thread *thread)
{
    for (const Frame *frame = thread->frames + THREADS_FUNCTION_DEPTH; frame <= thread->cursor.top; frame++) {
        const struct EdgeKey *edge = &frame->edge->key;
        if (edge->site->key.target || edge->stub)
            return NULL;
        bool has_jumped_on = frame < thread->cursor.top && (frame[1].edge->key.kind & EDGE_IS_TAIL);
        if (!function_is(frame_function(frame), LAUNCHES_THREADS))
            return frame_function(frame + has_jumped_on);
    }
    return NULL;
}

static Group *group_of(const Thread *thread)
{
    Group **known = &groups_of_threads[thread->id];
    const Function *function = *known ? NULL : function_of_thread(thread);
    if (function)
        *known = table_put(&groups, &function, NULL);
    return *known ? *known : &nameless_group;
}

static Tie *tie_with(Account *owner, Group *group)
{
    bool is_new;
    Tie *tie = table_put(&ties, &(struct TieKey){owner, group}, &is_new);
    if (is_new) {
        tie->is_awaited = group == &started_group;
        tie->account =
            (Account){.region = owner->region, .is_timed = true, .is_tentative = !tie->is_awaited, .owner = owner};
        tie->next = ties_of_regions[owner->region];
        ties_of_regions[owner->region] = tie;
    }
    return tie;
}

Tie *tie_of(Account *owner, const Thread *thread)
{
    return tie_with(owner, group_of(thread));
}

Tie *tie_of_started(Account *owner)
{
    return tie_with(owner, &started_group);
}

void tie_await(Tie *tie)
{
    for (; tie && !tie->is_awaited; tie = tie->leader)
        tie->is_awaited = has_been_helped[tie->key.owner->region] = any_region_is_helped = true;
}

void ties_note_wake(const Thread *woken, const Scope *scope)
{
    Group *group = group_of(woken), *waking = group_of(self);
    bool is_new = false;
    Waker *waker = group == waking ? NULL : table_put(&wakers, &(struct WakerKey){group, waking, scope}, &is_new);
    if (is_new) {
        waker->next = group->wakers;
        group->wakers = waker;
    }
}

bool ties_have_helped(UInt region)
{
    return has_been_helped[region];
}

/* Whether the group may also have worked for someone else. A thread that has ever woken the group for its own purposes
 * may have given it more work while it was awake. */
static bool serves_others(const Tie *tie)
{
    Account *owner = tie->key.owner;
    for (const Waker *waker = tie->key.group->wakers; waker; waker = waker->next) {
        const Account *account = scope_account(waker->key.scope, owner->region);
        const Tie *other = tie_with(owner, waker->key.group);
        bool is_for_owner =
            account == owner || (account && account->owner == owner && (!account->is_tentative || other->is_awaited));
        if (!is_for_owner && (other->unassigned.instructions || (other->was_assigned && !other->is_awaited)))
            return true;
    }
    return false;
}

static void judge(Tie *tie)
{
    Account *owner = tie->key.owner;
    account_drain(&tie->account);
    Cost assigned = account_totals(&tie->account);
    bool counts = tie->is_awaited && !serves_others(tie);
    if (tie->is_awaited)
        owner->doubtful += tie->unassigned.instructions + (counts ? 0 : assigned.of[COST_INSTRUCTIONS]);
    else if (!tie->makes_calls)
        owner->doubtful += tie->has_sent && owner->has_listened
                               ? tie->unassigned.instructions + assigned.of[COST_INSTRUCTIONS]
                               : tie->suspect.instructions;
    if (tie->account.is_tentative && assigned.of[COST_BLOCKS])
        heap_note_helper(owner->region, counts);
    if (counts) {
        owner->on_threads += assigned.of[COST_INSTRUCTIONS];
        account_move(owner, &tie->account);
    }
    account_clear(&tie->account);
}

/* `owner` is NULL for all accounts. Judging one tie reads the other ties' counts, so a second pass clears them. */
static void judge_region(UInt region, const Account *owner, bool is_final, bool *is_settled)
{
    for (int pass = 0; pass < 2; pass++)
        for (Tie *tie = ties_of_regions[region]; tie; tie = tie->next) {
            if ((owner && tie->key.owner != owner) || !(is_final || tie->is_awaited))
                continue;
            if (tie->account.scopes.count && !*is_settled) {
                frames_settle_all();
                heap_drain();
                *is_settled = true;
            }
            if (pass == 0)
                judge(tie);
            else
                tie->unassigned.instructions = tie->suspect.instructions = tie->was_assigned = tie->has_sent = 0;
        }
}

void ties_judge(Account *owner)
{
    judge_region(owner->region, owner, true, &(bool){false});
}

void ties_judge_all(bool is_final)
{
    bool is_settled = false;
    for (UInt i = 0; i < plan.settings.region_count; i++)
        judge_region(i, NULL, is_final, &is_settled);
}
