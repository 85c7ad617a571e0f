/* What a verdict does not cover, so that "passed" is not read as covering it: changed functions that no region ran, and
 * code that valgrind cannot run.
 *
 * A survey reads the run's objects and sources, so it is made while those are at hand, and kept in the record. */
#pragma once

#include "store/stored_run.h"

/* `changes` is NULL if nothing is known of any. The objects were built in `copy`, which may be zeroed. */
void coverage_survey(Arena *arena, Record *record, const ChangedLines *changes, TreeCopy copy);
/* The same, with the lines that differ from those of a baseline, which may be NULL. Both need their outlines. */
void coverage_survey_against(Arena *arena, StoredRun *run, const StoredRun *baseline);
/* A sentence for each thing. The run needs its outlines. */
Strings coverage_remarks(Arena *arena, const StoredRun *old, const StoredRun *new);
