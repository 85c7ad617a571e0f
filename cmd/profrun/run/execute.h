/* Runs a planned job once under its engine. It stores nothing but the parts of
 * regions, which cannot wait. */
#pragma once

#include "launch/workspace.h"
#include "run/setup.h"
#include "store/folder.h"

/* With no `folder`, the parts are dropped. Release the measurement even if these fail. */
bool execute_in(const Setup *setup, const RunOptions *options, const Workspace *workspace, RunFolder *folder,
                Measurement *measurement, Error *error);
/* In a workspace that is gone afterwards. */
bool execute_unstored(const Setup *setup, const RunOptions *options, Measurement *measurement, Error *error);
