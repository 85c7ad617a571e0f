#include "costs/events.h"

#include <strings.h>

int events_find(const Events *events, const char *name)
{
    int found = -1;
    for (size_t i = 0; i < events->count; i++)
        if (equal(events->names[i], name) || (found < 0 && strcasecmp(events->names[i], name) == 0))
            found = (int)i;
    return found;
}

bool events_equal(const Events *a, const Events *b)
{
    return a->count == b->count && memcmp(a->names, b->names, a->count * sizeof(Name)) == 0;
}

Events events_from(const char *spaced_names)
{
    Events events = {0};
    for (const char *next = spaced_names; *(next += strspn(next, EVENT_SEPARATORS)) && events.count < MAX_EVENTS;) {
        size_t length = strcspn(next, EVENT_SEPARATORS);
        events.names[events.count++] = intern_bytes(next, length);
        next += length;
    }
    return events;
}

const char *events_text(Arena *arena, const Events *events)
{
    return join(arena, (Strings){(const char **)events->names, events->count, 0}, " ");
}

typedef struct {
    const char *name;
    Unit unit;
    const char *description;
} KnownEvent;

static KnownEvent known_event(const char *name)
{
    static const KnownEvent known[] = {
        {"Ir", UNIT_NONE, "instructions run"},
        {"Dr", UNIT_NONE, "reads of data"},
        {"Dw", UNIT_NONE, "writes of data"},
        {"I1mr", UNIT_NONE, "instructions that missed the first-level cache"},
        {"D1mr", UNIT_NONE, "reads that missed the first-level cache"},
        {"D1mw", UNIT_NONE, "writes that missed the first-level cache"},
        {"ILmr", UNIT_NONE, "instructions that missed the last-level cache"},
        {"DLmr", UNIT_NONE, "reads that missed the last-level cache"},
        {"DLmw", UNIT_NONE, "writes that missed the last-level cache"},
        {"Bc", UNIT_NONE, "conditional branches"},
        {"Bcm", UNIT_NONE, "conditional branches that were mispredicted"},
        {"Bi", UNIT_NONE, "indirect jumps and calls"},
        {"Bim", UNIT_NONE, "indirect jumps and calls that were mispredicted"},
        {"Ge", UNIT_NONE, "atomic operations"},
        {"sysCount", UNIT_NONE, "system calls"},
        {"sysTime", UNIT_NONE, "microseconds in system calls"},
        {"ns", UNIT_NANOSECONDS, "real time"},
        {"bytes", UNIT_BYTES, "all that was allocated"},
        {"blocks", UNIT_NONE, "allocations, realloc among them"},
        {"peak", UNIT_BYTES, "what was held at the program's peak"},
        {"unfreed", UNIT_BYTES, "what was still held at the program's end"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (equal(known[i].name, name))
            return known[i];
    return (KnownEvent){name, UNIT_NONE, ""};
}

const char *event_description(const char *name)
{
    return known_event(name).description;
}

Unit event_unit(const char *name)
{
    return known_event(name).unit;
}

const char *event_amount(Arena *arena, const char *name, const char *amount)
{
    if (equal(name, "blocks") && equal(amount, "1"))
        return "1 block";
    return equal(name, unit_name(event_unit(name))) ? amount : format(arena, "%s %s", amount, name);
}

bool events_are_of_heap(const Events *events)
{
    if (events->count != HEAP_EVENT_COUNT)
        return false;
    Events of_heap = events_from(HEAP_EVENTS);
    return events_equal(events, &of_heap);
}

bool events_are_timed(const Events *events)
{
    return events->count && event_unit(events->names[0]) == UNIT_NANOSECONDS;
}
