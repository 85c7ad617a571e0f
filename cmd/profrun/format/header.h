/* The `key: value` lines of a callgrind file. A file may have several parts, each with such lines of its own. */
#pragma once

#include "costs/events.h"

typedef struct {
    Events events;
    bool has_addresses;
    bool from_callgrind;        /* or from profrun; such a file marks recursion, and ends with `totals:` */
    bool omits_calls;           /* profrun merged it from files of another tool */
    int64_t stack_depth, calls; /* from profrun's `desc:` lines; or 0 and UNKNOWN_CALLS */
    Name region;
    int64_t thread;
    Name trigger;   /* of the dump; "" if none is given */
    Name caches[3]; /* the geometry of I1, D1 and LL; NULL if they were not simulated */
    uint64_t first_block, last_block;
} Header;

/* callgrind writes `calls=0` for a call that was open when counting began, and callgrind_annotate mistakes the cost of
 * such a call for the caller's self cost. So profrun writes `calls=1`, with this comment before it. */
#define OPEN_CALL_COMMENT "#next-call-began-earlier"

#define OMITTED_CALLS_DESCRIPTION "Unrecorded calls: unknown"

enum { MAX_POSITIONS = 3 };

typedef struct {
    Header header;
    size_t position_count;
    int line_column, address_column; /* -1 when absent */
    bool from_cachegrind;
    bool calls_keep_base; /* relative positions ignore the cost line of a call or a jump */
    bool defines_names;   /* the file's writer is known to define every name number that it uses */
    bool has_totals;
    long totals_line;
    Count totals[MAX_EVENTS];
} Part;

Part part_default(void);
/* Returns what is wrong with the line, or NULL. `in_body` says whether the part's costs have begun. */
const char *part_read_field(Part *part, const char *key, const char *value, bool in_body);
