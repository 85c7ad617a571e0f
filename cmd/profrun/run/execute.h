/* Runs a planned job once under its engine. It stores only the parts of regions, which the engine delivers while it
 * runs. */
#pragma once

#include "launch/workspace.h"
#include "run/setup.h"
#include "store/folder.h"

/* With no `folder`, the parts are dropped. Release the measurement even if these fail. */
bool execute_in(const Setup *setup, const RunOptions *options, const Workspace *workspace, RunFolder *folder,
                Measurement *measurement, Error *error);
/* The same in a temporary workspace, and with nothing stored. */
bool execute_unstored(const Setup *setup, const RunOptions *options, Measurement *measurement, Error *error);
