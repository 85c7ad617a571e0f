/* The one reader and the one writer of run.json. Besides upgrade.h, no other code knows its keys. */
#pragma once

#include "store/record.h"

#define RUN_RECORD "run.json"

bool record_read(Arena *arena, const char *path, Record *record, Error *error);
/* Replaces the file whole, or not at all. */
bool record_write(const Record *record, const char *path, Error *error);
/* For JSON output that includes the record. */
json_t *record_to_json(const Record *record);
