#include "format/header.h"

#include <strings.h>

#include "format/numbers.h"

Part part_default(void)
{
    return (Part){.header = {.calls = UNKNOWN_CALLS, .trigger = ""}, .position_count = 1, .address_column = -1};
}

static const char *read_events(Part *part, const char *value)
{
    if (strchr(value, '\r'))
        return "its lines end in CR alone; save the file with LF or CRLF";
    size_t count = 0;
    for (const char *next = value; *(next += strspn(next, EVENT_SEPARATORS)); next += strcspn(next, EVENT_SEPARATORS))
        count++;
    if (count == 0 || count > MAX_EVENTS)
        return "'events:' must name from 1 to 32 events";
    Events *events = &part->header.events;
    *events = events_from(value);
    for (size_t i = 0; i < count; i++)
        if (events_find(events, events->names[i]) != (int)i)
            return "an event is named twice";
    return NULL;
}

static const char *read_positions(Part *part, const char *value)
{
    Events kinds = events_from(value);
    if (kinds.count == 0 || kinds.count > MAX_POSITIONS)
        return "'positions:' takes instr, bb and line";
    part->position_count = kinds.count;
    part->line_column = events_find(&kinds, "line");
    part->address_column = MAX(events_find(&kinds, "instr"), events_find(&kinds, "addr"));
    part->header.has_addresses = part->address_column >= 0;
    return NULL;
}

static void read_description(Part *part, const char *value)
{
    Header *header = &part->header;
    const char *rest;
    if ((rest = after(value, "Trigger: ")))
        header->trigger = intern(rest);
    else if ((rest = after(value, "Region: ")))
        header->region = intern(rest);
    else if ((rest = after(value, "Stacks: ")))
        parse_integer(rest, &header->stack_depth);
    else if ((rest = after(value, "Calls: ")))
        parse_integer(rest, &header->calls);
    else if ((rest = after(value, "Timerange: Basic block ")) && (rest = scan_number(rest, &header->first_block)))
        scan_number(rest + strspn(rest, " -"), &header->last_block);
    else if (equal(value, OMITTED_CALLS_DESCRIPTION))
        header->omits_calls = true;
    else if (starts_with(value, "I1 cache:"))
        part->from_cachegrind = !header->from_callgrind;
    static const char *const caches[] = {"I1 cache: ", "D1 cache: ", "LL cache: "};
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        if ((rest = after(value, caches[i])) && *rest)
            header->caches[i] = intern(rest);
}

const char *part_read_field(Part *part, const char *key, const char *value, bool in_body)
{
    /* Only cachegrind's `summary:` can be trusted. callgrind's may be 0, too low, or wrapped. */
    if (strcasecmp(key, "totals") == 0 || (in_body && part->from_cachegrind && strcasecmp(key, "summary") == 0)) {
        part->has_totals = true;
        return scan_costs(value, part->totals, MAX_EVENTS);
    }
    if (strcasecmp(key, "events") == 0)
        return read_events(part, value);
    if (strcasecmp(key, "positions") == 0)
        return read_positions(part, value);
    if (strcasecmp(key, "version") == 0 && strtol(value, NULL, 10) > 1)
        return "this version of the callgrind format is newer than profrun reads";
    if (strcasecmp(key, "creator") == 0) {
        part->header.from_callgrind = starts_with(value, "callgrind-") || starts_with(value, "profrun-");
        part->calls_keep_base = starts_with(value, "callgrind-");
        part->defines_names = part->header.from_callgrind && !starts_with(value, "callgrind-0.");
    } else if (strcasecmp(key, "thread") == 0) {
        parse_integer(value, &part->header.thread);
    } else if (strcasecmp(key, "desc") == 0) {
        read_description(part, value);
    }
    return NULL;
}
