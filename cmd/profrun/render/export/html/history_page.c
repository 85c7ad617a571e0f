#include "render/export/html/history_page.h"

#include "render/export/html/document.h"
#include "render/history_words.h"
#include "store/json_fields.h"

ASSET(history_markup, MARKUP("history.html"));
ASSET(history_style, INCLUDED("report.css") INCLUDED("chart.css"));
/* clang-format off */
ASSET(history_script,
      INCLUDED("dom.js") INCLUDED("theme.js") INCLUDED("figures.js") INCLUDED("chart.js") INCLUDED("history.js"));
/* clang-format on */

static json_t *step_json(const History *history, const TrendStep *step)
{
    SCRATCH(arena);
    json_t *lines = json_array();
    EACH (line, step->lines)
        json_array_append_new(
            lines, json_pack("{s:o, s:o*, s:I, s:I, s:o, s:b, s:b}", "summary",
                             json_text(step_line_summary(&arena, history, line)), "path", json_text_if_any(line->path),
                             "line", (json_int_t)line->line, "firstLine", (json_int_t)line->first_line, "context",
                             json_texts(line->context), "isEdited", line->is_edited, "rises", line->change > 0));
    return json_pack("{s:I, s:I, s:I, s:I, s:b, s:s, s:o, s:o}", "commit", (json_int_t)step->commit, "since",
                     (json_int_t)step->since, "old", (json_int_t)step->shift.old, "now", (json_int_t)step->shift.new,
                     "rises", step->shift.percent > 0, "percent", step_percent(&arena, step), "lines", lines, "notes",
                     json_texts(step_notes(&arena, history, step)));
}

static json_t *drift_json(const History *history, const Drift *drift)
{
    SCRATCH(arena);
    if (!drift->rises)
        return NULL;
    json_t *largest = json_array();
    EACH (rise, drift->largest)
        json_array_append_new(largest, step_json(history, rise));
    return json_pack("{s:I, s:I, s:s, s:o}", "since", (json_int_t)drift->since, "commit", (json_int_t)drift->commit,
                     "text", drift_text(&arena, history, drift), "largest", largest);
}

static json_t *regions_json(const History *history)
{
    json_t *regions = json_array();
    EACH (trend, history->trends) {
        json_t *points = json_array();
        EACH (point, trend->points)
            json_array_append_new(points, json_pack("[I, I]", (json_int_t)point->commit, (json_int_t)point->value));
        json_array_append_new(regions, json_pack("{s:o, s:o, s:[], s:o*}", "name", json_text(trend->name), "points",
                                                 points, "steps", "drift", drift_json(history, &trend->drift)));
    }
    EACH (step, history->steps)
        json_array_append_new(json_object_get(json_array_get(regions, step->trend), "steps"), step_json(history, step));
    return regions;
}

void history_page_write(const History *history, FILE *out)
{
    SCRATCH(arena);
    json_t *commits = json_array(), *notes = json_texts(history_notes(&arena, history));
    EACH (report, history->commits)
        json_array_append_new(
            commits, json_pack("{s:s, s:o, s:s, s:s, s:b}", "id", report->commit->id, "subject",
                               json_text(report->commit->subject), "date", commit_date(&arena, report->commit),
                               "status", commit_status_name(report->status), "hasTrouble", report->reason != NULL));
    EACH (renaming, history->renamings)
        json_array_append_new(notes, json_text(renaming_text(&arena, history, renaming)));
    json_t *data =
        json_pack("{s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "title", json_text(history->profile), "heading",
                  json_text(history_heading(&arena, history)), "event", json_text(history->event), "measuredIn",
                  unit_name(history->unit), "commits", commits, "regions", regions_json(history), "notes", notes);
    document_write((PageAssets){history_markup, history_style, history_script}, history->profile, data, out);
}
