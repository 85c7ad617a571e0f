/* How a run's families grow: a table by size, the order that fits, and the lines that grow fastest. */
#pragma once

#include "render/tables/page.h"
#include "store/families.h"

/* The families that are worth showing. A suite's tests may have numbers that were never meant as sizes. */
Families families_shown(Arena *arena, const Record *record);
/* `event` is NULL for the first, with Ir and the heap's beside it. */
Strings events_fitted(Arena *arena, const Family *family, const char *event);
/* With `is_brief`, many families get only a row each. */
bool growth_print(const Page *page, const StoredRun *run, const char *event, bool is_brief, Error *error);
/* Adds a member for each family. */
bool growth_add_json(const StoredRun *run, const char *event, json_t *families, Error *error);
