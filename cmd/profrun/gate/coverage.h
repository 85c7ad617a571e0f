/* Finds what a verdict does not cover, so that "passed" is not over-read: changed functions that no region ran, and
 * code that valgrind cannot run.
 *
 * The survey reads the run's objects and sources, so it is made while those files still exist, and its findings are
 * added to the record. */
#pragma once

#include "store/stored_run.h"

/* `changes` is NULL if the changed lines are not known. `copy` is the copy of the work tree in which the objects were
 * built, and is zeroed if there was none. */
void coverage_survey(Arena *arena, Record *record, const ChangedLines *changes, TreeCopy copy);
/* The same, taking as changed the lines that differ from the baseline's. `baseline` may be NULL. Both need their
 * outlines. */
void coverage_survey_against(Arena *arena, StoredRun *run, const StoredRun *baseline);
/* A sentence for each finding. `new` needs its outlines. */
Strings coverage_remarks(Arena *arena, const StoredRun *old, const StoredRun *new);
