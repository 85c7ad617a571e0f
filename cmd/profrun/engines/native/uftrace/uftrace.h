/* uftrace: exact calls and real time, from a compiler's hooks or by patching a plain program. */
#pragma once

#include "engines/engine.h"

extern const Engine uftrace_engine;
