/* At the end of a run, records the user's objects, and a hash of each line of each source that ran in its regions. */
#pragma once

#include "run/setup.h"

/* The record's regions must still have their costs. */
void sources_take(const Setup *setup, Record *record);
