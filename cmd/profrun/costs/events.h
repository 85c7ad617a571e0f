/* What is counted, such as Ir or ns, and the counts themselves. An array of counts has one for each event, in the
 * order of its Events; the first is the one that is shown and sorted by. */
#pragma once

#include "base/intern.h"
#include "base/units.h"

/* Signed, because old Xdebug writes negative costs. */
typedef int64_t Count;

/* For a number of calls, which a callgrind file from another tool does not give. It must never be taken for 0. */
enum { UNKNOWN_CALLS = -1 };
enum { MAX_EVENTS = 32 };

#define HEAP_EVENTS "bytes blocks peak unfreed"

typedef struct {
    Name names[MAX_EVENTS];
    size_t count;
} Events;

/* The event's index, in any letter case; or -1. */
int events_find(const Events *events, const char *name);
bool events_equal(const Events *a, const Events *b);
/* A stray carriage return separates names too. As part of the last name, it would be lost when the line is written and
 * read back. */
#define EVENT_SEPARATORS " \t\r"
Events events_from(const char *spaced_names);
const char *events_text(Arena *arena, const Events *events);

/* The properties of an event. For an unknown event, they are all zero and the description is empty. */
typedef struct {
    const char *description;
    Unit unit;
    /* Most code has no cost in this event. So a region that ran can have a total of 0. A file whose first event is
     * sparse holds only the calls that led to a cost, so it cannot give call counts. */
    bool is_sparse;
    bool is_peak;          /* several processes give their maximum, not their sum */
    bool is_noisy;         /* it differs from run to run, even with `reproducible` */
    const char *companion; /* the event that a table shows beside it; or NULL */
} EventTraits;

EventTraits event_traits(const char *name);
/* The traits of the first event. */
EventTraits leading_traits(const Events *events);

static inline Unit event_unit(const char *name)
{
    return event_traits(name).unit;
}

/* An amount with what it counts: "1,234 Ir", "1.18 MiB", "1.18 MiB peak" or "37.2 ms". */
const char *event_amount(Arena *arena, const char *name, const char *amount);

/* Saturating sums: they stop at the ends of the range. The costs_* functions report an overflow instead. */
static inline Count count_sum(Count a, Count b)
{
    Count sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b > 0 ? INT64_MAX : INT64_MIN;
    return sum;
}

static inline void counts_add(Count *into, const Count *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        into[i] = count_sum(into[i], from[i]);
}

static inline bool counts_any(const Count *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (counts[i])
            return true;
    return false;
}
