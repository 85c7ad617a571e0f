/* Checks that the base ran its own code. If it ran the work tree's, as an absolute path in a script or a link flag
 * makes it do, both sides measure the same, and every change passes. */
#pragma once

#include "run/against/tree.h"

/* Fails, and removes the run, if the base has a file of its own that it should have run. Adds other doubts to the run's
 * warnings. */
bool check_isolation(const BaseTree *tree, const char *folder, Error *error);
