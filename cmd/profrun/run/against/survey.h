/* Notes in the work tree's record which code has changed since the base. Call it while that side's objects still
 * exist. */
#pragma once

#include "run/against/side.h"

bool survey_changes(Side *head, Error *error);
