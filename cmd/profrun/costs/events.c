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

EventTraits event_traits(const char *name)
{
    static const struct {
        const char *name;
        EventTraits traits;
    } known[] = {
        {"Ir", {"instructions run", .unit = UNIT_NONE}},
        {"Dr", {"reads of data", .unit = UNIT_NONE}},
        {"Dw", {"writes of data", .unit = UNIT_NONE}},
        {"I1mr", {"instructions that missed the first-level cache", .unit = UNIT_NONE}},
        {"D1mr", {"reads that missed the first-level cache", .unit = UNIT_NONE}},
        {"D1mw", {"writes that missed the first-level cache", .unit = UNIT_NONE}},
        {"ILmr", {"instructions that missed the last-level cache", .unit = UNIT_NONE}},
        {"DLmr", {"reads that missed the last-level cache", .unit = UNIT_NONE}},
        {"DLmw", {"writes that missed the last-level cache", .unit = UNIT_NONE}},
        {"Bc", {"conditional branches", .unit = UNIT_NONE}},
        {"Bcm", {"conditional branches that were mispredicted", .unit = UNIT_NONE}},
        {"Bi", {"indirect jumps and calls", .unit = UNIT_NONE}},
        {"Bim", {"indirect jumps and calls that were mispredicted", .unit = UNIT_NONE}},
        {"Ge", {"atomic operations", .unit = UNIT_NONE}},
        {"sysCount", {"system calls", .unit = UNIT_NONE}},
        {"sysTime", {"microseconds in system calls", .unit = UNIT_NONE}},
        {"ns", {"real time", .unit = UNIT_NANOSECONDS, .is_noisy = true}},
        {"bytes", {"all that was allocated", .unit = UNIT_BYTES, .is_sparse = true, .companion = "blocks"}},
        {"blocks", {"allocations, realloc among them", .unit = UNIT_NONE, .is_sparse = true}},
        {"peak",
         {"the most that was held at once", .unit = UNIT_BYTES, .is_sparse = true, .is_peak = true,
          .companion = "blocks"}},
        {"unfreed",
         {"what was still held at the program's end", .unit = UNIT_BYTES, .is_sparse = true, .companion = "blocks"}},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (equal(known[i].name, name))
            return known[i].traits;
    return (EventTraits){.description = ""};
}

EventTraits leading_traits(const Events *events)
{
    return event_traits(events->count ? events->names[0] : "");
}

const char *event_amount(Arena *arena, const char *name, const char *amount)
{
    if (equal(name, "blocks") && equal(amount, "1"))
        return "1 block";
    return equal(name, unit_name(event_unit(name))) ? amount : format(arena, "%s %s", amount, name);
}
