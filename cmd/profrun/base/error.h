/* Errors as values. A function that can fail returns false or NULL and fills in its Error. */
#pragma once

#include <stdbool.h>

enum {
    STATUS_LIMIT_EXCEEDED = 122,
    STATUS_EMPTY_REGION = 123,
    STATUS_TIMED_OUT = 124,
    STATUS_FAILED = 125,
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128, /* a shell adds the signal to this */
};

typedef struct {
    int status;          /* the exit status; or, negated, the signal that profrun should die of */
    char message[16384]; /* large enough for a few long C++ names */
} Error;

/* Where the user wrote something. `file` is NULL for the command line. */
typedef struct {
    const char *file;
    const char *source; /* the start of that line, in the file's text */
    int line, column;   /* from 1 */
} Place;

__attribute__((format(printf, 3, 4))) void error_set(Error *error, int status, const char *format, ...);
/* Puts "FILE:LINE:COLUMN: " before the message, and quotes the source line, with a caret, after its first line. */
__attribute__((format(printf, 3, 4))) void error_set_at(Error *error, Place place, const char *format, ...);

static inline bool error_result(void)
{
    return false;
}

/* Each macro sets the error and evaluates to false, for `return FAIL(...)`. */
#define FAIL(error, ...) (error_set((error), STATUS_FAILED, __VA_ARGS__), error_result())
#define FAIL_WITH(error, status, ...) (error_set((error), (status), __VA_ARGS__), error_result())
#define FAIL_AT(error, place, ...) (error_set_at((error), (place), __VA_ARGS__), error_result())
