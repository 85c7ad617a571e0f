/* Counts the calls of library functions that each own line led to. No count is guessed. A line's direct calls are
 * measured. Calls are followed further only through the language's standard library, since that lies between a line and
 * the malloc that it causes. An indirect count is known if the line made all of the intermediate function's calls, or
 * if that function passes each of its calls on, as operator new does. */
#pragma once

#include "costs/costs.h"

/* How often a line led to a library's function, directly or not. */
typedef struct {
    Name function;
    Count calls;
} LibraryCalls;

/* The most expensive of the functions whose counts are certain. */
typedef struct {
    VECTOR(LibraryCalls) functions;
    bool is_partial; /* the line may have led to other functions too */
} LedTo;

typedef enum { COUNTS_NONE, COUNTS_DIRECT, COUNTS_ALL } TrustedCounts;

/* Returns a LedTo for each line. `line_of_call` has the own line that makes each call, or NO_ROW for a call that a
 * library makes. `library_self` has each function's cost, in the first event, that is not on an own line. */
LedTo *find_led_to(Arena *arena, const Costs *costs, const uint32_t *line_of_call, const Count *library_self,
                   TrustedCounts trusted, size_t line_count);
/* glibc has a routine for each kind of processor, such as __strlen_avx2, which is called as strlen. */
Name name_as_called(Arena *arena, const FunctionKey *function);
