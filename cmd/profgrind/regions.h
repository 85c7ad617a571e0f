/* The state of regions that is not on the stack: the numbers of their calls, their windows, and each thread's ambient
 * (see scopes.h).
 *
 * `skip` and `count` number calls in the order in which they end, over all processes. So a call that may still be kept
 * or skipped has its own account, which is kept or dropped when the call ends. Once all further calls will be kept, or
 * all skipped, they need no bookkeeping and take the fast path. */
#pragma once

#include "profgrind/frames.h"

typedef struct Call Call;

void regions_init(void);

/* Called at a function's entry. Returns the callee's stack state, with accounts for the regions that it opens. `calls`
 * gets the calls that must later be passed to regions_end_calls. */
const StackState *regions_open(const RoleSet *roles, const StackState *from, const StackState *state, Call **calls);
/* The same for a frame of a resumed fiber, whose `calls` are open already. */
const StackState *regions_reopen(const RoleSet *roles, const StackState *from, const StackState *state,
                                 const Call *calls);
void regions_end_calls(Call *calls);
/* For the entry of a function that may be a `from` or a `to`. */
void regions_follow_windows(const RoleSet *roles);

/* Opens a marker, a window or a test. Until it is closed, it counts all that the thread runs, or with NULL all
 * threads. */
Call *regions_open_timed(UInt region, Thread *thread);
void regions_close_timed(Call *call);
/* Closes the call, and drops its counts. */
void regions_cancel_timed(Call *call);
/* From now on, the region counts every thread that is not the main thread and has begun no test. */
void regions_take_spawned_threads(UInt region);

/* Switches counting on or off for the process, like callgrind's switch for instrumentation. The shadow stack is
 * maintained even while counting is off. */
void regions_start(bool is_on);
bool regions_are_started(void);
/* After a change to the thread's `is_collecting`. */
void regions_touch_thread(void);
/* Brings the thread's ambient, and its top frame, up to date. */
void regions_refresh(void);

/* Whether every region has all the calls that it wants, and none is open. */
bool regions_are_finished(void);
/* Sends a notice for each region that counts the top frame. */
void regions_notice_counting(NoticeKind kind);

/* Both take an open account whose call already has its number, if it needs one. regions_number_apart returns 0 unless
 * the call gets a file of its own. */
bool regions_will_keep(const Account *account);
ULong regions_number_apart(const Account *account);

/* Writes all that has been kept so far. */
void regions_report(void);
/* The same, with the open calls, as if the process ended here. The process may still go on, as after a failed exec. */
void regions_report_all(void);
/* Numbers the calls that the child will continue, so that parent and child both keep or both skip each one. */
void regions_before_fork(void);
/* Clears the parent's costs in the child. The calls that are open are not counted as calls again. */
void regions_after_fork(void);
