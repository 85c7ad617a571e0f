/* The collector's threads, and what a forked child takes over from its parent: open windows, markers and calls, but
 * no costs. A dump does not name its parent, so the two are matched by callgrind's count of blocks. */
#pragma once

#include "engines/callgrind/collecting/collector_state.h"
#include "format/header.h"

/* Call this before the child's first dump. `parent` is 0 if it is not known. */
void threads_note_parent(Collector *collector, pid_t child, pid_t parent);
/* Finds the dump's thread, or makes it with what it inherits. */
ThreadState *threads_find(Collector *collector, pid_t pid, const Header *header);
/* Records what is open in a process for a child that may be forked before its next dump. */
void threads_save_for_child(Collector *collector, pid_t pid, const Header *header);
/* The monitor command for a child's first dump, given the symbols that are open on its thread. */
const char *threads_birth_command(Arena *arena, const CallgrindPlan *plan, Strings open);
/* If that command is the dump's trigger, drops the visits that the parent's other threads had made. */
void threads_follow_birth(const Collector *collector, ThreadState *thread, const char *trigger);
void threads_init(Collector *collector);
