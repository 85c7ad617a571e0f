/* One self-contained page. Its markup, style and script are in share/report; html.c makes its data. */
#pragma once

#include "render/export/export.h"

extern const ExportFormat html_export;
