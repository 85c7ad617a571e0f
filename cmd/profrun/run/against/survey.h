/* Notes in the work tree's record what has changed since the base, while its objects are still there. */
#pragma once

#include "run/against/side.h"

bool survey_changes(Side *head, Error *error);
