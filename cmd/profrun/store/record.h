/* Makes run.json. profrun-run(5) describes it. */
#pragma once

#include "engines/engine.h"
#include "store/folder.h"
#include "symbols/inline_check.h"

json_t *record_of_run(const Job *job, const Engine *engine, const Plan *plan, const Measurement *measurement,
                      const InlineCheck *inlines, const RunFolder *folder);
/* The start of a record that gathers other runs: cases, or ranks. */
json_t *record_of_gathering(const char *profile);
json_t *record_of_exit(int wait_status);
/* Adds a finished case, whose own run folder is `subfolder`. Its regions become "CASE/REGION". */
void record_add_case(json_t *record, const char *name, const char *subfolder, int status, const json_t *of_case);
json_t *counts_json(const Events *events, const Count *counts);

/* From fingerprint.c: what, besides the program and its input, can change the counts. */
json_t *fingerprint_of(const Job *job, const Engine *engine, const Plan *plan);
/* "libc: 2.36 before, 2.39 now", for each thing that differs. */
Strings fingerprint_differences(Arena *arena, const json_t *old, const json_t *new);
