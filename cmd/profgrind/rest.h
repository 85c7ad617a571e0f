/* Runs the program without instrumentation while no region is open, where that pays.
 *
 * It rests only if all regions are calls on one stack, so nothing above a region's entry matters, and if no other
 * thread may help them, and no block may be freed. Any code that has a
 * role wakes it before it runs. So no count depends on when it rests, and the choice is only one of speed: each change
 * makes valgrind translate the program anew. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

void rest_init(void);
bool is_resting(void);
/* Whether it will never wake, since every region has its count. */
bool rests_for_good(void);
void rest_note_translation(void);

/* Translated code calls these. After the first, it discards all translations. `roles` may be NULL. */
void rest_wake(const RoleSet *roles);
void rest_on_move(Registers *registers, Addr sp);

/* These may discard all translations, so no translated code may be about to run. */
void rest_on_signal(void);
void rest_on_thread(void);
void rest_on_scheduler(ULong blocks_run);
