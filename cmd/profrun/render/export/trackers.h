/* Totals for the services that track benchmarks: Bencher, and github-action-benchmark. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat bencher_export, github_export;
