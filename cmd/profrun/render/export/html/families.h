/* The page's data on how regions grow. */
#pragma once

#include "base/json.h"
#include "store/stored_run.h"

json_t *page_families(const StoredRun *run);
