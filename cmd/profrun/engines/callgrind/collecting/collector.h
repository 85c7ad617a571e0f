/* Turns callgrind's dumps into regions, one dump at a time, while the program runs.
 *
 * A dump holds what one thread, or one process, ran since its last dump, and names its trigger: the entry or exit of a
 * function, a marker's request, a fork, the end. The plan asks for a dump wherever a window, a marker or a counted call
 * begins or ends. So no region opens or closes in the middle of a dump, and the triggers so far say which are open
 * during the next. Each dump is first split among those regions. Only then is its own trigger followed.
 *
 * The costs of a call or a window in progress wait in its thread's `call`. When it ends it gets its number, and `skip`
 * and `count` decide whether it goes to the books or is dropped. If a region's calls are not counted, its costs go
 * straight to the books. So do those of a region with inlined copies; its real calls also go to `call`, but only to
 * give the figures for each call. Every instruction is in exactly one dump, so it counts once. */
#pragma once

#include "engines/callgrind/collecting/collector_state.h"

typedef enum { DUMP_OTHER, DUMP_AT_EXEC, DUMP_AT_END } DumpKind;

void collector_init(Collector *collector, const Execution *execution, CallgrindPlan *plan, Markers *markers,
                    Measurement *measurement);
void collector_release(Collector *collector);
/* `is_replay` says that the dump holds only the artificial calls of a replay. */
bool collector_take(Collector *collector, pid_t pid, const char *path, bool is_replay, DumpKind *kind, Error *error);
/* Whether every region has all the calls that it wants. */
bool collector_is_satisfied(const Collector *collector);
