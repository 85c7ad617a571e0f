/* `threads: auto`: which calls are open while other threads run, and which threads they have woken.
 *
 * An errand is one such call. It is looked for only when its thread gives up the processor or wakes another, so a call
 * that does neither costs nothing. A thread that the call starts or wakes is lent to it until it ends, and so is one
 * that a lent thread wakes. What a lent thread does goes to a tie, where ties.h judges it. */
#pragma once

#include "profgrind/frames.h"

void errands_init(void);
/* The scope of the running thread's next instruction. */
const Scope *current_scope(void);

/* Books what the running thread has done, and finds its errands. With `opens`, also new ones. */
void errands_update(bool opens);
bool has_errands(const Thread *thread);
/* Whether the caller of an errand that it is lent to has been woken, and has not yet run. */
bool is_caller_due(const Thread *thread);
/* How many instructions all threads have run, as far as that is booked. */
Long errands_clock(void);

/* These act for the running thread. */
void errands_begin_thread(Thread *started);
void errands_before_call(UInt number, const UWord *arguments);
void errands_after_call(SysRes result);
/* `is_real` is false for one that a fork has left behind. */
void errands_end_thread(bool is_real);

/* Adds the accounts of the running thread's loans. */
const AccountList *errands_with_loans(const AccountList *list);
/* The calls that charge the account have ended on that thread, or with NULL on all. */
void errands_end(const Account *account, const Thread *thread, bool is_kept);
/* Before ties are judged. */
void errands_book_all(void);
/* In the child. Whatever its one thread was lent to, it stays so. */
void errands_after_fork(void);
