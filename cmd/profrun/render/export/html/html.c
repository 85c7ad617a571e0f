#include "render/export/html/html.h"

#include "base/files.h"
#include "render/export/html/document.h"
#include "render/export/html/families.h"
#include "render/export/html/regions.h"
#include "render/export/html/verdict.h"

ASSET(report_markup, MARKUP("report.html"));
ASSET(report_style, INCLUDED("report.css") INCLUDED("chart.css"));
/* Each script uses only those before it. */
/* clang-format off */
ASSET(report_script,
      INCLUDED("dom.js") INCLUDED("figures.js") INCLUDED("names.js") INCLUDED("model.js") INCLUDED("selection.js")
      INCLUDED("state.js") INCLUDED("grid.js") INCLUDED("columns.js") INCLUDED("verdict.js") INCLUDED("regions.js")
      INCLUDED("flame.js") INCLUDED("rows.js") INCLUDED("relations.js") INCLUDED("source.js") INCLUDED("theme.js")
      INCLUDED("chart.js") INCLUDED("growth.js") INCLUDED("report.js"));
/* clang-format on */

static const char *opening_rows(const Export *export)
{
    if (export->comparison && !export->comparison->has_grouping)
        return "own";
    return export->grouping == BY_OWN ? "own" : export->grouping == BY_SOURCE ? "source" : "function";
}

static json_t *data_of(const Export *export, const char *title)
{
    PageData page = {.export = export, .names = TABLE(Name, Name)};
    const Record *record = &export->run->record;
    json_t *data = json_pack("{s:o, s:o, s:o, s:s, s:o, s:o*}", "title", json_text(title), "command",
                             json_text(record->command.count ? path_base(record->command.items[0]) : ""), "warnings",
                             json_texts(record_warnings(&page.arena, record)), "by", opening_rows(export), "event",
                             json_text(AT(export->views, 0)->metric->name), "verdict",
                             export->comparison ? page_verdict(export) : NULL);
    page_add_regions(&page, data);
    json_t *names = json_array();
    EACH_ROW (const Name, name, page.names)
        json_array_append_new(names, json_text(*name));
    json_object_set_new(data, "names", names);
    json_object_set_new(data, "families", page_families(export->run));
    arena_release(&page.arena);
    return data;
}

static void write_html(const Export *export)
{
    const char *title = export->run->record.profile ? export->run->record.profile : path_base(export->run->path);
    document_write((PageAssets){report_markup, report_style, report_script}, title, data_of(export, title),
                   export->out);
}

const ExportFormat html_export = {"html",
                                  .keep = KEEP_LINES | KEEP_STACKS,
                                  .shows_all_rows = true,
                                  .shows_caveats = true,
                                  .shows_changes = true,
                                  .write = write_html};
