/* The processes of a DHAT run, as its log reports them. An image is a process from its start or fork until its exec or
 * end. DHAT writes a file only at the end, so the preloaded library adds a snapshot after fork and one before exec; see
 * engines/valgrind/notes.h. */
#pragma once

#include "engines/valgrind/log.h"
#include "symbols/code.h"
#include "symbols/loaded.h"

typedef struct {
    const Object *object;
    uint64_t bias;
} PlacedObject;
typedef VECTOR(PlacedObject) PlacedObjects;

typedef struct {
    pid_t pid;
    PlacedObjects objects; /* every object that it loaded, in that order */
    const char *file;      /* DHAT's; NULL if it left none */
    const char *inherited; /* the snapshot taken just after its fork; or NULL */
    CodeAddresses mappers; /* the code that took memory from the system */
    bool is_forked;
    bool has_ended; /* if not, its file is from before an exec */
} Image;

typedef struct {
    Arena *arena;
    const char *workspace;
    LoadedObjects *loaded;
    VECTOR(Image *) images;
    Table by_pid;
    size_t file_count;
    int64_t unclaimed_files; /* of children that were not made by libc's fork */
    bool starts_programs;    /* a child reached exec */
} HeapProcesses;

HeapProcesses heap_processes_open(Arena *arena, const char *workspace, LoadedObjects *loaded);
void heap_processes_follow(HeapProcesses *processes, const LogEvent *event);
