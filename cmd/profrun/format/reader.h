/* A streaming reader for the callgrind format, as callgrind and other tools write it. It holds the file's names and
 * nothing else, and hands each record to a Sink. A file whose costs do not add up to its own totals is an error. */
#pragma once

#include "format/sink.h"

/* An error names the file and the line. */
bool read_callgrind(const char *path, const Sink *sink, Error *error);
/* The header of the first part. */
bool read_header(const char *path, Header *header, Error *error);
