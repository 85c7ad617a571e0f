/* A flame graph for each region, one below the other. It has no script: titles give the figures. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat svg_export;
