/* Gives a running program orders: those of `profrun ctl`, and the last one before it is killed.
 *
 * An order goes into the plan, where each process finds it before its next instruction. So starting and stopping wake
 * nobody. Only where profrun needs the counts of a process that is blocked does it wake that, through vgdb. */
#pragma once

#include "engines/profgrind/collector.h"
#include "engines/valgrind/log.h"

typedef struct {
    Collector *collector;
    Log *log;
} Steering;

/* Takes what the log and the counts file hold. */
void steering_follow(const Steering *steering);
/* Answers the requests that wait. */
void steering_answer_requests(const Steering *steering, int listener);
/* Has every process write its counts, and end its calls. */
void steering_save_counts(const Steering *steering);
