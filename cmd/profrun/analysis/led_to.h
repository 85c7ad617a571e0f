/* Counts the calls of library functions that each own line led to. No count is guessed. A line's direct calls are
 * measured. Only the language's own library is followed further, since that stands between a line and the malloc that
 * it means. There a count is known where the line made all of the caller's calls, or where the caller passes each of
 * its calls on, as operator new does. */
#pragma once

#include "costs/costs.h"

/* How often a line led to a library's function, directly or not. */
typedef struct {
    Name function;
    Count calls;
} LibraryCalls;

/* The costliest of those whose counts are certain. */
typedef struct {
    VECTOR(LibraryCalls) functions;
    bool is_partial; /* it may have led to others too */
} LedTo;

typedef enum { COUNTS_NONE, COUNTS_DIRECT, COUNTS_ALL } TrustedCounts;

/* Returns one for each line. `line_of_call` has the own line that makes each call, or NO_ROW for a library's.
 * `library_self` has each function's cost, in the first event, that is not on an own line. */
LedTo *find_led_to(Arena *arena, const Costs *costs, const uint32_t *line_of_call, const Count *library_self,
                   TrustedCounts trusted, size_t line_count);
/* glibc has a routine for each kind of processor, such as __strlen_avx2, which is called as strlen. */
Name name_as_called(Arena *arena, const FunctionKey *function);
