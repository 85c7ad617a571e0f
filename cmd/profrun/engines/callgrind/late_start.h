/* Switches instrumentation on when a function is entered, by a breakpoint on it: a trigger.
 *
 * Under `instr-atstart: auto`, every function whose call can change what a region counts is a trigger. So while
 * instrumentation is off, no region is open. */
#pragma once

#include "engines/callgrind/image.h"

/* Instrumentation must be off. */
void late_start_arm(Images *images, Image *image);
/* Brings the triggers in line with what is mapped now. */
void late_start_set_triggers(Images *images, Image *image);
void late_start_clear_triggers(Image *image);
void late_start_disarm(Image *image);
/* Whether any of the triggers' functions is mapped. */
bool late_start_has_triggers(const Image *image);

/* For an armed image. */
void late_start_on_breakpoint(Images *images, Image *image);
void late_start_on_signal(Images *images, Image *image);
