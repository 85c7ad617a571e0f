/* Decides whether the work of other threads belongs to a region.
 *
 * A group is the threads that run the same thread function, such as a pool's workers. A tie holds what one group did
 * while the calls of one account were open. The work counts if there are two signs: a call woke the thread, and some
 * thread of the group ended a call's wait. Work with only one sign is doubtful, and so is all the work of a group that
 * also serves other callers. The signs may come after the work, so ties are judged only when their account is closed or
 * written.
 *
 * Who reads a message is not known. So if the calls listen for messages, all the work of a group that sends one is
 * doubtful, unless the group has ended a wait. */
#pragma once

#include "profgrind/frames.h"

/* A sum of instructions to which each numbered stretch of execution adds only once, however many calls are open. */
typedef struct {
    Long instructions;
    ULong stretch;
} InstructionSum;

typedef struct Tie {
    struct TieKey {
        Account *owner;
        struct Group *group;
    } key;
    Account account;           /* what its threads did after a call had woken them */
    InstructionSum unassigned; /* what they did otherwise */
    InstructionSum suspect;    /* the share of both that may be the region's, even if the group ends no wait */
    bool is_awaited;           /* the group has ended a call's wait */
    bool has_sent;             /* the group has sent a message, such as through a pipe, while a call was open */
    bool makes_calls;          /* the group calls the region itself, so its other work is not doubtful */
    bool was_assigned;         /* a thread was assigned to an errand since the tie was last judged */
    struct Tie *leader;        /* the tie of a helper that has woken one of this tie's threads */
    struct Tie *next;          /* of the same region */
} Tie;

void ties_init(void);
void ties_begin_thread(const Thread *thread);
Tie *tie_of(Account *owner, const Thread *thread);
/* The tie of the threads that the calls themselves start. Their work always counts. */
Tie *tie_of_started(Account *owner);
void tie_await(Tie *tie);
/* The running thread, in that scope, has woken another. */
void ties_note_wake(const Thread *woken, const Scope *scope);
/* Whether any group has ended a wait of one of the region's calls. */
bool ties_have_helped(UInt region);
extern bool any_region_is_helped;

static inline void add_once(InstructionSum *sum, ULong stretch, Long instructions)
{
    sum->instructions += sum->stretch == stretch ? 0 : instructions;
    sum->stretch = stretch;
}

/* Moves the helpers' costs that count into the owner, and adds the doubtful instructions to its `doubtful`. */
void ties_judge(Account *owner);
/* The same for every account. Unless `is_final` is set, ties that have not yet ended a wait are left for later. */
void ties_judge_all(bool is_final);
