/* Gives a running program orders: those of `profrun ctl`, and the last one before it is killed.
 *
 * An order goes into the plan, where each process finds it before its next instruction. So starting and stopping wake
 * nobody. Only where profrun needs the counts of a process that is blocked does it wake that, through vgdb. */
#pragma once

#include "engines/profgrind/reader.h"
#include "engines/valgrind/vgdb/supervisor.h"

typedef struct {
    CountsReader *reader;
    const Supervisor *supervisor;
} Orders;

/* Takes what the log and the counts file hold. */
void orders_follow(const Orders *orders);
/* Answers the requests that wait. */
void orders_answer_requests(const Orders *orders, int listener);
/* Has every process write its counts, and end its calls. */
void orders_save_counts(const Orders *orders);
