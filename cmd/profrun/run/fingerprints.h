/* Takes the fingerprint of each result of a measurement. */
#pragma once

#include "run/setup.h"

void fingerprints_take(const Setup *setup, Measurement *measurement);
