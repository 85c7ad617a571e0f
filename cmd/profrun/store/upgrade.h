/* Upgrades a run.json or a baseline of any released format to the current format, as it is read. No other code knows
 * that older formats exist. tests/released has files of each format. */
#pragma once

#include "base/json.h"

/* The format of both run.json and baselines. A release that changes what is written must raise this number, and add a
 * step to upgrade.c. */
enum { STORED_FORMAT = 6 };

/* Works on every format. `stored` may be NULL. */
bool json_is_baseline(const json_t *stored);
/* A newer format is refused. */
json_t *read_upgraded(const char *path, Error *error);
