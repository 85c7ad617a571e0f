/* One line for each stack, as flamegraph.pl and its kin read them. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat folded_export;
