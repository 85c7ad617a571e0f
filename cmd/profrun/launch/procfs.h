/* What /proc says about other processes. A process can end at any moment, so one that is gone is not an error: the
 * answer is then empty. */
#pragma once

#include <sys/types.h>

#include "base/text.h"

typedef struct {
    pid_t pid, parent, group;
} ProcessInfo;
typedef VECTOR(ProcessInfo) Processes;

/* Zombies are left out. */
Processes procfs_all(Arena *arena);
Processes procfs_descendants(Arena *arena);
/* 0 if the process is gone. */
pid_t procfs_parent(pid_t pid);
bool procfs_has_thread(pid_t pid, pid_t thread);
/* A file in /proc/PID; empty if it cannot be read. */
Text procfs_read(Arena *arena, pid_t pid, const char *file);
/* Whether a file in /proc/PID, such as "cmdline" or "environ", contains the text. */
bool procfs_mentions(pid_t pid, const char *file, const char *text);

typedef struct {
    uint64_t start, end, offset;
    const char *path;
} Mapping;
typedef VECTOR(Mapping) Mappings;

/* Only the mappings of files. */
Mappings procfs_mappings(Arena *arena, pid_t pid);
