/* Switches instrumentation off while no region needs it: between its calls, and for good once each has its count.
 *
 * Now and then the process is asked to stop, in a way that never wakes it. If no trigger's function is on callgrind's
 * stacks, the triggers are set again, only to watch. If none is hit for a while, instrumentation goes off and late
 * start takes over. Since no region is open at either switch, no result depends on when they happen. */
#pragma once

#include "engines/callgrind/image.h"

/* Asks the images that are due for a stop, and sets the timer for the next. All that the log holds must have been
 * followed. The images are running. */
void idle_stop_poll(Images *images);
/* Every region has its count. */
void idle_stop_finish(Images *images);
/* Instrumentation has just begun, or a process that has it on is new. */
void idle_stop_on_start(Images *images, Image *image);
/* `is_busy` says that the stop was for a replay or a signal handler. */
void idle_stop_on_stop(Images *images, Image *image, bool is_busy);
/* The user has taken over, so that instrumentation stays as it is put. */
void idle_stop_rule_out(Image *image);
