/* Reads what uftrace recorded, as a stream, into call trees. */
#pragma once

#include "engines/native.h"

bool uftrace_replay(Tracing *tracing, const char *uftrace, const char *data, Measurement *measurement, Error *error);
