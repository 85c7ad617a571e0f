/* The one reader and the one writer of run.json. No other code knows its keys.
 *
 * Every released format must keep opening, and a change to what is written raises RUN_FORMAT. tests/released holds
 * runs of each. */
#pragma once

#include "store/record.h"

#define RUN_RECORD "run.json"
/* Format 1 lacks `instrumentation.switches`, `lost_counts`, `links`, a region's `inlining`, and the fingerprint's pins,
 * caches and flags. It gives 0 where a merged region's calls are not known. Format 2 lacks `own_code`, and a region's
 * `inlined_cost`. Format 3 lacks `harness`, `failed_tests`, `selection`, `base_commit`, and a region's `group`.
 * Format 4 lacks the `median` and `interval` of `repeat`. */
enum { RUN_FORMAT = 5 };

bool record_read(Arena *arena, const char *path, Record *record, Error *error);
/* Replaces the file whole, or not at all. */
bool record_write(const Record *record, const char *path, Error *error);

/* For output in JSON, which repeats these. */
json_t *record_to_json(const Record *record);
json_t *region_to_json(const RegionRecord *region);

/* The fields of a region's "repeat" that a baseline has too; NULL for a zeroed interval. */
json_t *interval_to_json(Interval interval);
Interval interval_from_json(Fields *fields, const json_t *repeat);
