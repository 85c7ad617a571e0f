/* Whether the work of other threads is a region's.
 *
 * The threads that run one function are a group, such as a pool's workers. A tie holds what one group has done while
 * the calls of one account were open. The work counts if a call has woken the thread, and some thread of the group has
 * ended a call's wait. What has only one of the two signs is in doubt, and so is all the work of a group that also
 * serves others. The evidence may come after the work, so ties are judged only when their account is handed in. */
#pragma once

#include "profgrind/frames.h"

/* Instructions, of which each stretch counts once, however many calls are open. */
typedef struct {
    Long instructions;
    ULong stretch;
} Tally;

typedef struct Tie {
    struct TieKey {
        Account *owner;
        struct Group *group;
    } key;
    Account account;    /* what its threads did after a call had woken them */
    Tally unlent;       /* what they did otherwise */
    Tally suspect;      /* what of either may be the region's, even if the group ends no wait */
    bool is_awaited;    /* it has ended a call's wait */
    bool makes_calls;   /* of the region, so its other work is plainly its own */
    bool was_lent;      /* since it was last judged */
    struct Tie *leader; /* whose thread has woken one of this one's */
    struct Tie *next;   /* of the same region */
} Tie;

void ties_init(void);
void ties_begin_thread(const Thread *thread);
Tie *tie_of(Account *owner, const Thread *thread);
/* That of the threads which the calls start. Their work always counts. */
Tie *tie_of_started(Account *owner);
void tie_await(Tie *tie);
/* The running thread, in that scope, has woken another. */
void ties_note_wake(const Thread *woken, const Scope *scope);
/* Whether any group has been awaited by the region. */
bool ties_have_helped(UInt region);
extern bool any_region_is_helped;

static inline void tally_add(Tally *tally, ULong stretch, Long instructions)
{
    tally->instructions += tally->stretch == stretch ? 0 : instructions;
    tally->stretch = stretch;
}

/* Moves what counts to the owner, with the amount that is in doubt. */
void ties_judge(Account *owner);
/* The same for every account. Unless it `is_final`, ties that may yet be awaited are left as they are. */
void ties_judge_all(bool is_final);
