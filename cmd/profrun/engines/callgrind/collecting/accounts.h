/* Moves costs from one account to the next, as collector.h describes. Each move empties its source, so nothing
 * counts twice. */
#pragma once

#include "engines/callgrind/collecting/collector_state.h"

/* In place of a thread's number. A pid of 0 means every process. */
enum { EVERY_THREAD = -1 };

void accounts_number_calls(RegionAccount *region, ThreadAccount *account);
bool accounts_end_call(Collector *collector, RegionAccount *region, ThreadAccount *account, Error *error);
/* `files` gets the paths, and may be NULL. */
bool accounts_label(Collector *collector, pid_t pid, int64_t number, const char *label, Strings *files, Error *error);
void accounts_zero(Collector *collector, pid_t pid, int64_t number);
/* Closes what is open in a process, at exec or at its end. */
bool accounts_close_windows(Collector *collector, pid_t pid, Error *error);
bool accounts_end_process(Collector *collector, pid_t pid, Error *error);
bool accounts_end_all(Collector *collector, Error *error);
/* Adds all that the first region has so far to the measurement, as a test, and closes it in every process. */
bool accounts_hand_over(Collector *collector, MeasuredRegion test, Error *error);
/* Fills in the measurement's regions. */
bool accounts_finish(Collector *collector, Error *error);
