#include "render/export/html/html.h"

#include "base/files.h"
#include "base/privacy.h"
#include "render/escape.h"
#include "render/export/html/regions.h"
#include "render/export/html/verdict.h"

#define INCLUDED(file) ".incbin \"share/report/" file "\"\n"
#define ASSET(name, content) \
    extern const char name[]; /* NOLINT(bugprone-macro-parentheses) */ \
    __asm__(".pushsection .rodata\n" #name ":\n" content ".byte 0\n.popsection")
ASSET(report_markup, INCLUDED("report.html"));
ASSET(report_style, INCLUDED("report.css"));
/* Each script uses only those before it. */
/* clang-format off */
ASSET(report_script,
      INCLUDED("dom.js") INCLUDED("figures.js") INCLUDED("names.js") INCLUDED("model.js") INCLUDED("state.js")
      INCLUDED("grid.js") INCLUDED("columns.js") INCLUDED("verdict.js") INCLUDED("regions.js") INCLUDED("flame.js")
      INCLUDED("rows.js") INCLUDED("relations.js") INCLUDED("source.js") INCLUDED("report.js"));
/* clang-format on */

static const char *opening_rows(const Export *export)
{
    if (export->comparison && !export->comparison->has_grouping)
        return "own";
    return export->grouping == BY_OWN ? "own" : export->grouping == BY_SOURCE ? "source" : "function";
}

static char *data_of(const Export *export, const char *title)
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
    json_remove_home(data);
    char *text = json_dumps(data, JSON_COMPACT);
    json_decref(data);
    arena_release(&page.arena);
    return text;
}

static void write_html(const Export *export)
{
    SCRATCH(arena);
    const char *title = export->run->record.profile ? export->run->record.profile : path_base(export->run->path);
    char *data = data_of(export, title);
    /* With no "<!" and no "</" in it, no name can end the element that holds the data. */
    const char *safe = replaced(&arena, replaced(&arena, data ? data : "{}", "</", "<\\/"), "<!", "<\\u0021");
    const char *const slots[][2] = {{"{{title}}", escape_xml(&arena, title)},
                                    {"/*{{style}}*/", report_style},
                                    {"{{data}}", safe},
                                    {"/*{{script}}*/", report_script}};
    free(data);
    const char *rest = report_markup;
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        const char *slot = strstr(rest, slots[i][0]);
        fwrite(rest, 1, (size_t)(slot - rest), export->out);
        fputs(slots[i][1], export->out);
        rest = slot + strlen(slots[i][0]);
    }
    fputs(rest, export->out);
}

const ExportFormat html_export = {"html",
                                  .keep = KEEP_LINES | KEEP_STACKS,
                                  .shows_all_rows = true,
                                  .shows_caveats = true,
                                  .shows_changes = true,
                                  .write = write_html};
