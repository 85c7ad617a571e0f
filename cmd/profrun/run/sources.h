/* Notes, as a run ends, the user's objects that ran in its regions, and the texts of their sources. */
#pragma once

#include "run/setup.h"

/* The record's regions must still have their costs. */
void sources_take(const Setup *setup, Record *record);
