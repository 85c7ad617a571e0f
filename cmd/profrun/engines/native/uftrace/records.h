/* Reads what uftrace recorded, as a stream, into call trees. Its binary files are read directly: `uftrace dump` takes
 * several times longer than the recording did. */
#pragma once

#include "engines/native/tracing.h"

/* `data` is uftrace's folder, in the workspace. */
bool uftrace_read_records(Tracing *tracing, const char *data, Measurement *measurement, Error *error);
