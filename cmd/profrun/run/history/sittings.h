/* Kept results may be from before a compiler or a library was upgraded, and would then show a step that no commit has
 * made. So where results of two sittings meet with a step or another fingerprint, the kept one is measured again. If it
 * comes out the same, its whole sitting holds. Otherwise all of that is dropped. */
#pragma once

#include "run/history/timeline.h"

/* Checks the first such place, and loads the timeline anew. `has_checked` is false if there is none. */
bool sittings_check(Timeline *timeline, bool *has_checked, Error *error);
