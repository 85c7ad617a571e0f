/* Costs by the lines of the user's own code, each charged with the library code under it. The lines add up to the
 * total.
 *
 * An instruction belongs to the innermost line of its source frames that is the user's. If there is none, it is
 * library code, and is charged to the calls that led to it. A call from an own line has an exact inclusive cost, and
 * mostly all of that is library code. But a library may call back, as qsort does. So each function gets the share of
 * its cost that is library code, which is 1 unless own code runs below it, and a call is charged that share. */
#pragma once

#include "analysis/led_to.h"
#include "analysis/own_places.h"

/* Library code with no own line above it has the file "???", and is listed by its outermost function. */
typedef struct {
    Name file, function, function_file;
    uint64_t line;
    Count *cost;
    Count *inclusive; /* with all that it calls, if that was asked for; or NULL */
    LedTo led_to;
} OwnLine;

typedef struct {
    VECTOR(OwnLine) lines;
    bool has_own_code; /* even if that is only the lines that call the region */
    bool has_own_cost; /* some instruction is on an own line */
    bool is_shared;    /* several lines call library code that calls back, so they share it by proportion */
} OwnLines;

typedef struct {
    const OwnCode *own;
    NameFilter hidden;     /* matching functions count as library code */
    TrustedCounts trusted; /* which counts of calls are exact */
    bool wants_inclusive;  /* a line that costs only by what it calls is then listed too */
} OwnOptions;

/* `costs` must have its lines. */
OwnLines own_lines_of(Arena *arena, const Costs *costs, OwnOptions options);
/* "w.cc:4" */
const char *own_place(Arena *arena, const char *file, int64_t line);
