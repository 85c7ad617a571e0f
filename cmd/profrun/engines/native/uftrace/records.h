/* Reads what uftrace recorded, as a stream, into call trees. */
#pragma once

#include "engines/native/tracing.h"

/* `data` is uftrace's folder, in the workspace. */
bool uftrace_read_records(Tracing *tracing, const char *uftrace, const char *data, Measurement *measurement,
                          Error *error);
