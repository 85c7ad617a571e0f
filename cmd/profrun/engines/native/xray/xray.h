/* XRay: exact calls and real time, from the sleds that clang and LDC leave in a program. A preloaded handler,
 * cmd/preload/xray.c, sums them up inside the process. */
#pragma once

#include "engines/engine.h"

extern const Engine xray_engine;
