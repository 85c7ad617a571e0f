/* One self-contained page, for a run or a comparison: the files of share/report/, around the data of regions.h. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat html_export;
