/* The file that profrun and the marker library both map. It outlasts a crash, and forked children share it. A program
 * may keep an old library linked in for years, so the layout of a version never changes. */
#pragma once

#include <stdint.h>

#define PROFRUN_TABLE_VARIABLE "PROFRUN_MARKERS"
/* Labels of dumps that are messages to profrun. The first is followed by the open markers, in hexadecimal. */
#define PROFRUN_REQUEST_MARKERS "profrun:markers:"
#define PROFRUN_REQUEST_ZERO "profrun:zero"
/* Beside the table, with this suffix: for uftrace, a ProfrunEvent for each change of the open markers. */
#define PROFRUN_EVENTS_SUFFIX ".events"

enum { PROFRUN_TABLE_VERSION = 1, PROFRUN_MAX_MARKERS = 64, PROFRUN_NAME_SIZE = 128 };

typedef enum {
    PROFRUN_DRIVES_NOTHING,
    PROFRUN_DRIVES_DUMPS, /* callgrind runs, but the regions are not markers */
    PROFRUN_DRIVES_CALLGRIND,
    PROFRUN_DRIVES_GPROF,
    PROFRUN_DRIVES_XRAY,
    PROFRUN_DRIVES_UFTRACE,
} ProfrunDriver;

typedef struct {
    char name[PROFRUN_NAME_SIZE];
    _Atomic int64_t calls, kept_calls; /* outermost entries; and their number at the last dump */
    _Atomic int64_t open, stray_ends;
} ProfrunMarker;

typedef struct {
    /* These two stay first in every version. */
    uint32_t version, unknown_library;
    /* From profrun: */
    uint32_t driver;
    uint32_t takes_any; /* markers that are not listed are added */
    uint32_t collects_at_start, reports_every_call;
    _Atomic uint32_t is_finished;
    /* From the library: */
    uint32_t was_seen, overflowed, calls_leaked;
    _Atomic uint32_t lock, count;
    ProfrunMarker markers[PROFRUN_MAX_MARKERS];
} ProfrunTable;

typedef struct {
    uint64_t thread, nanoseconds, markers;
} ProfrunEvent;
