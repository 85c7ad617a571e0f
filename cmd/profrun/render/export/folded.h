/* One line for each stack, in the format that flamegraph.pl and similar tools read. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat folded_export;
