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

const char *event_description(const char *name)
{
    static const char *const known[][2] = {
        {"Ir", "instructions run"},
        {"Dr", "reads of data"},
        {"Dw", "writes of data"},
        {"I1mr", "instructions that missed the first-level cache"},
        {"D1mr", "reads that missed the first-level cache"},
        {"D1mw", "writes that missed the first-level cache"},
        {"ILmr", "instructions that missed the last-level cache"},
        {"DLmr", "reads that missed the last-level cache"},
        {"DLmw", "writes that missed the last-level cache"},
        {"Bc", "conditional branches"},
        {"Bcm", "conditional branches that were mispredicted"},
        {"Bi", "indirect jumps and calls"},
        {"Bim", "indirect jumps and calls that were mispredicted"},
        {"Ge", "atomic operations"},
        {"sysCount", "system calls"},
        {"sysTime", "microseconds in system calls"},
        {"ns", "nanoseconds"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (equal(known[i][0], name))
            return known[i][1];
    return "";
}
