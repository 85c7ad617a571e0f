/* What a region needs beyond the stack: the numbering of its calls, its windows, and each thread's ambient.
 *
 * `skip` and `count` number calls in the order in which they end, over all processes. So a call that may yet go either
 * way has an account of its own, which is kept or dropped at its end. Once no call can be dropped any more, or none
 * kept, the region's calls need no attention and run at full speed. */
#pragma once

#include "profgrind/frames.h"

typedef struct Call Call;

void regions_init(void);

/* For a function's entry. Returns the callee's standing, with accounts for the regions that it opens. `calls` gets
 * those of them that must be ended. */
const Standing *regions_open(const RoleSet *roles, const Standing *from, const Standing *standing, Call **calls);
/* The same for a frame of a fiber that is resumed, which has those calls. */
const Standing *regions_reopen(const RoleSet *roles, const Standing *from, const Standing *standing, const Call *calls);
void regions_end_calls(Call *calls);
/* For the entry of a function that may be a `from` or a `to`. */
void regions_follow_windows(const RoleSet *roles);

/* A marker or a test: it takes all that the thread runs, or with NULL all threads, until it is closed. */
Call *regions_open_timed(UInt region, Thread *thread);
void regions_close_timed(Call *call);
/* What it has counted is dropped. */
void regions_cancel_timed(Call *call);
/* From now on, the region takes all the work of threads that are not the main one and have begun no test. */
void regions_take_spawned_threads(UInt region);

/* callgrind's switch of instrumentation, for the process. Frames are followed even while it is off. */
void regions_start(bool is_on);
bool regions_are_started(void);
/* After a change to the thread's `is_collecting`. */
void regions_touch_thread(void);
/* Brings the thread's ambient, and its top frame, up to date. */
void regions_refresh(void);

/* Whether every region has all the calls that it wants, and none is open. */
bool regions_are_finished(void);
/* Gives a notice for each region that counts the top frame. */
void regions_notice_counting(NoticeKind kind);

/* Of an account that is open, whose call has its number if it needs one. The second is 0 unless it gets a file. */
bool regions_will_keep(const Account *account);
ULong regions_number_apart(const Account *account);

/* Writes all that has been kept so far. */
void regions_report(void);
/* The same, with the open calls, as if the process ended here. It may go on, though, as after an exec that fails. */
void regions_report_all(void);
/* The calls that a child will go on with get their numbers, so that both parts share one fate. */
void regions_before_fork(void);
/* A child has none of its parent's costs, and its open calls are no new ones. */
void regions_after_fork(void);
