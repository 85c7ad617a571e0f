/* Ends calls, windows and processes, as collector.h describes, and moves their costs to the books. */
#pragma once

#include "engines/callgrind/collecting/collector_state.h"

void accounts_number_calls(RegionAccount *region, ThreadAccount *account);
bool accounts_end_call(Collector *collector, RegionAccount *region, const ThreadState *thread, Error *error);
void accounts_zero(Collector *collector, pid_t pid, int64_t number);
/* Closes what is open in a process, at exec or at its end. */
bool accounts_close_windows(Collector *collector, pid_t pid, Error *error);
bool accounts_end_process(Collector *collector, pid_t pid, Error *error);
bool accounts_end_all(Collector *collector, Error *error);
/* Fills in the measurement's regions. */
bool accounts_finish(Collector *collector, Error *error);
