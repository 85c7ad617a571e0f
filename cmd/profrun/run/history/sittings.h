/* A sitting is a set of kept results that are known to have been measured with the same tools. Each run of `profrun
 * history` begins a new one.
 *
 * Results from before a compiler or a library was upgraded would show a step that no commit has made. So where
 * neighbouring results are from two sittings, and differ by a step or in their fingerprints, the kept one is measured
 * again. If it comes out the same, its whole sitting joins the current one. Otherwise the whole sitting is dropped. */
#pragma once

#include "run/history/timeline.h"

/* Checks the first such pair of neighbours, and reloads the timeline. `has_checked` is false if there is no such
 * pair. */
bool sittings_check(Timeline *timeline, bool *has_checked, Error *error);
