/* Finds the lines of a family whose order of growth is higher than on the old side. */
#pragma once

#include "store/families.h"

/* Adds a sentence for each such line. The two families have the same name. */
bool find_risen_orders(Arena *arena, const StoredRun *old, const Family *before, const StoredRun *new,
                       const Family *now, Strings *sentences, Error *error);
