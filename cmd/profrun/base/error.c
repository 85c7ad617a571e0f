#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_QUOTED_LINE_LENGTH = 200 };

void error_set(Error *error, int status, const char *format, ...)
{
    /* The arguments may point into the old message. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(error->message, message, strlen(message) + 1);
    error->status = status;
}

void error_set_at(Error *error, Place place, const char *format, ...)
{
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    int headline = (int)strcspn(message, "\n");
    int length = place.source ? (int)strcspn(place.source, "\n") : 0;
    if (!place.file)
        error_set(error, STATUS_FAILED, "%s", message);
    else if (length == 0 || length > MAX_QUOTED_LINE_LENGTH)
        error_set(error, STATUS_FAILED, "%s:%d:%d: %s", place.file, place.line, place.column, message);
    else
        error_set(error, STATUS_FAILED, "%s:%d:%d: %.*s\n    %.*s\n    %*s%s", place.file, place.line, place.column,
                  headline, message, length, place.source, place.column, "^", message + headline);
}
