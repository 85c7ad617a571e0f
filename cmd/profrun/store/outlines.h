/* Builds the outlines (see analysis/outline.h) of a run's results from their cost files. Comparing runs and saving a
 * baseline both need outlines. */
#pragma once

#include "store/stored_run.h"

/* What a diff is to list. */
typedef struct {
    Grouping grouping;
    Strings hidden;
    bool is_inclusive;
} RowOptions;

/* If `rows` is NULL, a diff lists the real functions. A baseline already has its outlines, and this fails if `rows`
 * needs data that a baseline does not store. */
bool outlines_load(StoredRun *run, const RowOptions *rows, Error *error);
