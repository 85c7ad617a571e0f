/* What libprofrun-dhat.so says in valgrind's log. A note is the prefix, a word, and a number. A snapshot is a copy of
 * a process that exits at once, so that DHAT writes out what it has counted so far. */
#pragma once

#define LOG_NOTE_PREFIX "profrun: "

#define NOTE_FORKS "forks "       /* 0 */
#define NOTE_CHILD_OF "child-of " /* the parent's pid */
#define NOTE_INHERITS "inherits " /* the pid of a snapshot, taken just after fork */
#define NOTE_EXECS "execs "       /* the pid of a snapshot, taken before exec */
#define NOTE_SPAWNS "spawns "     /* 0; from a child of vfork or posix_spawn, which only goes on to exec */
#define NOTE_MAPS "maps "         /* the address of code that took memory from the system */
