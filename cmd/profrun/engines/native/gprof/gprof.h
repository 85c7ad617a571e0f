/* gprof: exact calls and sampled time, for the whole program or one marker. */
#pragma once

#include "engines/engine.h"

extern const Engine gprof_engine;
