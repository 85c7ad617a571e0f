/* A rest is a period in which the program runs without instrumentation. The tool rests while no region is open, if that
 * is likely to save time. To wake is to switch instrumentation back on.
 *
 * The tool rests only if every region is a call on one stack, so that nothing above a region's entry matters. It does
 * not rest if other threads may help a region, or if the heap is counted. Any code that can affect a region wakes the
 * tool before it runs. So resting changes no count, only the speed: each switch makes valgrind translate the program
 * again. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

void rest_init(void);
bool is_resting(void);
/* Whether the tool will never wake, since every region has its count or the run is over. */
bool rests_for_good(void);
void rest_note_translation(void);

/* Translated code calls these, and discards all translations after rest_wake. `roles` may be NULL. */
void rest_wake(const RoleSet *roles);
void rest_on_move(Registers *registers, Addr sp);

/* These may discard all translations, so call them only outside translated code. */
void rest_on_signal(void);
void rest_on_thread(void);
void rest_on_scheduler(ULong blocks_run);
