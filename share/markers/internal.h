/* What the library's files share. Code that runs inside a region calls nothing in libc: profrun leaves out
 * the library's own functions, and could not tell its calls to libc from the program's. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <valgrind/callgrind.h>

#include "table.h"

#define HIDDEN __attribute__((visibility("hidden")))
#define INLINE static inline __attribute__((always_inline))

/* profrun looks for these notes to learn what a program holds. They survive strip and --gc-sections. */
#define NOTE(section_name) \
    __asm__(".pushsection " section_name ", \"a\", %note\n.balign 4\n.long 8, 0, 1\n.asciz \"profrun\"\n.popsection")

/* NULL outside profrun. */
extern HIDDEN ProfrunTable *profrun_table;
/* Whether markers have an engine to drive. */
extern HIDDEN bool profrun_marks;
extern HIDDEN const char *profrun_table_path;

/* Maps the table, the first time that it is called. */
HIDDEN void profrun_attach(void);

/* The request's number is computed at run time, so that profrun does not mistake this code for one of the program's own
 * CALLGRIND_* macros. */
INLINE void client_request(unsigned number, const void *argument)
{
    volatile unsigned base = VG_USERREQ__DUMP_STATS;
    VALGRIND_DO_CLIENT_REQUEST_STMT(base + (number - VG_USERREQ__DUMP_STATS), argument, 0, 0, 0, 0);
}

enum { EXACT_CHANGES = 64 };

typedef struct {
    uint64_t open;      /* a bit for each marker */
    uint64_t inherited; /* those that were open at fork, which the parent counts as open */
    uint64_t announced; /* the open markers as profrun was last told them */
    bool is_known, is_collecting;
    bool is_hot; /* under callgrind: collection is on exactly while a marker is open */
    uint32_t depths[PROFRUN_MAX_MARKERS];
} Thread;

INLINE void toggle_collection(Thread *thread)
{
    client_request(VG_USERREQ__TOGGLE_COLLECT, NULL);
    thread->is_collecting = !thread->is_collecting;
}

/* Tells the engine that the thread's open markers have changed from `before`. */
HIDDEN void profrun_drive(Thread *thread, uint64_t before);
HIDDEN void profrun_drive_thread_end(Thread *thread);
