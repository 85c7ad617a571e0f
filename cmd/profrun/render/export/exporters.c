#include "render/export/exporters.h"

#include "render/export/dot.h"
#include "render/export/folded.h"
#include "render/export/html/html.h"
#include "render/export/speedscope.h"
#include "render/export/svg.h"
#include "render/export/trackers.h"

static const ExportFormat *const exporters[] = {&html_export, &svg_export,     &folded_export, &speedscope_export,
                                                &dot_export,  &bencher_export, &github_export};

Strings exporter_names(Arena *arena, bool for_changes)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        if (!for_changes || exporters[i]->shows_changes)
            PUSH(arena, names, exporters[i]->name);
    return names;
}

const ExportFormat *exporter_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        if (equal(exporters[i]->name, name))
            return exporters[i];
    return NULL;
}
