/* An order is a command to the running processes: one from `profrun ctl`, or the order to save the counts before the
 * program is killed.
 *
 * An order is appended to the plan, which each process checks before it next runs translated code. So a blocked process
 * need not be woken to start or stop counting. Only when profrun needs a blocked process's counts does it wake the
 * process, through vgdb. */
#pragma once

#include "engines/profgrind/reader.h"
#include "engines/valgrind/vgdb/supervisor.h"

typedef struct {
    CountsReader *reader;
    const Supervisor *supervisor;
} Orders;

/* Reads what is new in the log and in the counts file. */
void orders_follow(const Orders *orders);
/* Answers the pending requests of `profrun ctl`. */
void orders_answer_requests(const Orders *orders, int listener);
/* Has every process write its counts, and end its calls. */
void orders_save_counts(const Orders *orders);
