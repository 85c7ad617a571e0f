/* Writes a run in one of the export formats, for `export` and `diff`. */
#pragma once

#include "cli/arguments.h"
#include "render/export/export.h"

/* Loads every region of `export->run`, and writes them to -o or standard output. */
bool export_run(const Arguments *arguments, const ExportFormat *format, Export *export, Error *error);
