#include "render/tables/history_json.h"

#include <math.h>

#include "render/history_words.h"
#include "store/json_fields.h"

enum { HISTORY_FORMAT = 1 };

static json_t *id_json(const History *history, size_t commit)
{
    return json_string(AT(history->commits, commit)->commit->id);
}

static json_t *percent_json(double percent)
{
    return json_real(round(percent * 1e4) / 1e4);
}

static json_t *commits_json(const History *history)
{
    json_t *commits = json_array();
    EACH (report, history->commits) {
        SCRATCH(arena);
        json_array_append_new(
            commits, json_pack("{s:s, s:o, s:s, s:s, s:o*, s:o*, s:{}}", "commit", report->commit->id, "subject",
                               json_text(report->commit->subject), "date", commit_date(&arena, report->commit),
                               "status", commit_status_name(report->status), "reason", json_text_if_any(report->reason),
                               "run", json_text_if_any(report->run), "regions"));
    }
    EACH (trend, history->trends)
        EACH (point, trend->points)
            json_put(json_object_get(json_array_get(commits, point->commit), "regions"), trend->name,
                     json_pack("{s:o, s:o*}", "totals", counts_json(&trend->events, point->totals), "named",
                               point->name == trend->name ? NULL : json_text(point->name)));
    return commits;
}

static json_t *step_json(const History *history, const TrendStep *step)
{
    SCRATCH(arena);
    json_t *lines = json_array();
    EACH (line, step->lines)
        json_array_append_new(lines,
                              json_pack("{s:o, s:I, s:o, s:I, s:b, s:o*, s:o*}", "file",
                                        json_text(line->file ? line->file : "???"), "line", (json_int_t)line->line,
                                        "function", json_text(line->function), "change", (json_int_t)line->change,
                                        "edited", line->is_edited, "path", json_text_if_any(line->path), "text",
                                        json_text_if_any(step_line_text(&arena, line))));
    return json_pack("{s:o, s:o, s:o, s:o, s:I, s:I, s:o, s:o, s:o}", "commit", id_json(history, step->commit),
                     "subject", json_text(AT(history->commits, step->commit)->commit->subject), "since",
                     id_json(history, step->since), "region", json_text(AT(history->trends, step->trend)->name), "old",
                     (json_int_t)step->shift.old, "new", (json_int_t)step->shift.new, "percent",
                     percent_json(step->shift.percent), "own_lines", lines, "notes",
                     json_texts(step_notes(&arena, history, step)));
}

static json_t *steps_json(const History *history, TrendSteps steps)
{
    json_t *list = json_array();
    EACH (step, steps)
        json_array_append_new(list, step_json(history, step));
    return list;
}

void history_print_json(const Page *page, const History *history, size_t top)
{
    (void)top;
    SCRATCH(arena);
    json_t *commits = commits_json(history), *base = NULL, *drifts = json_array(), *renames = json_array();
    if (history->has_base) {
        base = json_incref(json_array_get(commits, 0));
        json_array_remove(commits, 0);
    }
    EACH (trend, history->trends) {
        const Drift *drift = &trend->drift;
        if (drift->rises)
            json_array_append_new(drifts,
                                  json_pack("{s:o, s:o, s:o, s:o, s:I, s:o}", "region", json_text(trend->name), "since",
                                            id_json(history, drift->since), "commit", id_json(history, drift->commit),
                                            "percent", percent_json(drift->percent), "rises", (json_int_t)drift->rises,
                                            "largest", steps_json(history, drift->largest)));
    }
    EACH (renaming, history->renamings)
        json_array_append_new(renames, json_pack("{s:o, s:s, s:o, s:o}", "commit", id_json(history, renaming->commit),
                                                 "kind", renaming->is_of_function ? "function" : "region", "from",
                                                 json_text(renaming->from), "to", json_text(renaming->to)));
    json_print(json_pack("{s:i, s:o, s:o?, s:o, s:o, s:o, s:o, s:o}", "format", HISTORY_FORMAT, "event",
                         json_text(history->event), "base", base, "commits", commits, "steps",
                         steps_json(history, history->steps), "drift", drifts, "renames", renames, "notes",
                         json_texts(history_notes(&arena, history))),
               page->out);
}
