/* speedscope's file format: a "sampled" profile for each region, with one weighted sample for each stack. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat speedscope_export;
