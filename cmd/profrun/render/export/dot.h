/* A call graph for Graphviz, with a cluster for each region. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat dot_export;
