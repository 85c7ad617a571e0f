/* Implements `threads: auto`: finds which calls of regions are open while other threads run, and which threads those
 * calls have woken.
 *
 * An errand is one such call. Errands are looked for only when a thread gives up the processor or wakes another thread,
 * so a call that does neither has no overhead.
 *
 * A helper is a thread that is assigned to an errand, until the errand ends. A thread is assigned when the call, or one
 * of its helpers, starts or wakes it. A helper's costs are kept apart, and ties.h decides whether they count. */
#pragma once

#include "profgrind/frames.h"

void errands_init(void);
/* The scope of the running thread's next instruction. */
const Scope *current_scope(void);

/* Records the instructions that the running thread has run since last time, and closes its errands that have ended.
 * With `opens`, it also opens new ones. */
void errands_update(bool opens);
bool has_errands(const Thread *thread);
typedef bool CallerTest(const Thread *caller, const Thread *helper);
/* Whether the thread helps an errand whose calling thread passes the test. */
bool has_caller_that(const Thread *thread, CallerTest *test);
/* The number of instructions that have been recorded for all threads together. */
Long errands_clock(void);

/* These act for the running thread. */
void errands_begin_thread(Thread *started);
void errands_before_call(UInt number, const UWord *arguments);
void errands_after_call(SysRes result);
/* `is_real` is false for a thread of the parent that does not exist in a forked child. */
void errands_end_thread(bool is_real);

/* Adds the accounts to which the running thread is charged as a helper. */
const AccountList *errands_with_assignments(const AccountList *list);
/* Ends the account's errands on that thread, or with NULL on all threads. */
void errands_end(const Account *account, const Thread *thread, bool is_kept);
/* Records any instructions and spinning that are not recorded yet. Call it before ties are judged. */
void errands_book_all(void);
/* Called in a forked child. Its only thread keeps its assignments, even though the errands end. */
void errands_after_fork(void);
