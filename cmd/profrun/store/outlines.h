/* Gives a run's results their outlines, from their files. A comparison and a baseline need those. */
#pragma once

#include "store/stored_run.h"

/* What a diff is to list. */
typedef struct {
    Grouping grouping;
    Strings hidden;
    bool is_inclusive;
} RowOptions;

/* `rows` is NULL for the real functions. A baseline has its outlines already, and cannot offer every kind of rows. */
bool outlines_load(StoredRun *run, const RowOptions *rows, Error *error);
