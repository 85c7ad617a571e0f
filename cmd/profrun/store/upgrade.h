/* Brings a run.json or a baseline of any released format to today's, as it is read. No other code knows that older
 * formats exist. tests/released holds files of each. */
#pragma once

#include "base/json.h"

/* Of both kinds of file. A release that changes what is written raises it, and adds a step to upgrade.c. */
enum { STORED_FORMAT = 6 };

/* Of any format. `stored` may be NULL. */
bool json_is_baseline(const json_t *stored);
/* A newer format is refused. */
json_t *read_upgraded(const char *path, Error *error);
