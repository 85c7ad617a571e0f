/* The formats of `profrun export`. */
#pragma once

#include "render/export/export.h"

/* With `for_changes`, only those that show them. */
Strings exporter_names(Arena *arena, bool for_changes);
/* NULL if there is none of that name. */
const ExportFormat *exporter_find(const char *name);
