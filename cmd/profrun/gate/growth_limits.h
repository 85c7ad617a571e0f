/* Holds a family to a limit on its growth, and tells which of its lines grow at a higher order than before. */
#pragma once

#include "gate/limits.h"
#include "store/families.h"

/* Where no order fits, the result is unchecked, with the reason. */
bool growth_limit_check(Arena *arena, const Limit *limit, const StoredRun *run, const Family *family,
                        LimitResult *result, Error *error);
/* Adds a sentence for each such line. The two families have the same name. */
bool find_risen_orders(Arena *arena, const StoredRun *old, const Family *before, const StoredRun *new,
                       const Family *now, Strings *sentences, Error *error);
