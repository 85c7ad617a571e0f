#include "render/overview.h"

#include <math.h>

#include "base/unicode.h"
#include "render/shorten.h"
#include "render/view.h"

enum { TOP_FUNCTIONS = 3 };

static const char *number_at(Arena *arena, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return with_commas(arena, json_is_integer(value) ? json_integer_value(value) : llround(json_number_value(value)));
}

static Strings details_of(Arena *arena, const json_t *record, const char *event)
{
    Strings details = {0};
    const json_t *calls = json_object_get(record, "per_call"), *ranks = json_object_get(record, "ranks"),
                 *repeat = json_object_get(record, "repeat");
    if (calls)
        PUSH(arena, details,
             format(arena, "%s per call: min %s, median %s, max %s; the dearest is call %s", event,
                    number_at(arena, calls, "min"), number_at(arena, calls, "median"), number_at(arena, calls, "max"),
                    number_at(arena, calls, "dearest")));
    if (ranks)
        PUSH(arena, details,
             format(arena, "%s over %s ranks: min %s, mean %s, max %s; the slowest is rank %s", event,
                    number_at(arena, ranks, "count"), number_at(arena, ranks, "min"), number_at(arena, ranks, "mean"),
                    number_at(arena, ranks, "max"), number_at(arena, ranks, "slowest")));
    if (repeat) {
        Strings varying = json_to_strings(arena, json_object_get(repeat, "varying"));
        PUSH(arena, details,
             format(arena, "%s over %s runs: min %s, max %s, a spread of %.3g%%%s%s", event,
                    number_at(arena, repeat, "runs"), number_at(arena, repeat, "min"), number_at(arena, repeat, "max"),
                    json_number_value(json_object_get(repeat, "spread")), varying.count ? "; these vary: " : "",
                    join_some(arena, varying, 5)));
    }
    if (json_object_get(record, "accuracy"))
        PUSH(arena, details, json_member_text(record, "accuracy", ""));
    if (json_object_get(record, "inner_calls"))
        PUSH(arena, details, "the call counts of its functions are upper bounds");
    return details;
}

static void print_region(Arena *arena, const RunRegion *region, const Costs *costs, const Page *page)
{
    FILE *out = page->out;
    Strings totals = {0}, details = details_of(arena, region->record, costs->events.names[0]);
    for (size_t i = 0; i < costs->events.count; i++)
        PUSH(arena, totals, format(arena, "%s %s", with_commas(arena, costs->totals[i]), costs->events.names[i]));
    fprintf(out, "%s: %s, %s\n", styled(arena, page, BOLD, region->name),
            counted(arena, run_region_calls(region), "call"), printable(arena, join(arena, totals, ", "), ""));
    Summary summary = summarise(arena, costs, BY_FUNCTION);
    Ranking ranking = summary_by_self(arena, &summary, 0);
    for (size_t i = 0; i < MIN(ranking.count, TOP_FUNCTIONS) && ranking.items[i]->self[0] > 0; i++) {
        const char *name = printable(arena, ranking.items[i]->name, "");
        fprintf(out, "  %5.1f%%  %s\n", percent_of((double)ranking.items[i]->self[0], (double)costs->totals[0]),
                shortened(arena, name, page->width > 30 ? page->width - 10 : 150));
    }
    EACH (detail, details)
        fprintf(out, "  %s\n", printable(arena, *detail, ""));
    size_t more = json_array_size(json_object_get(region->record, "files"));
    if (region->path)
        fprintf(out, "  %s%s\n", styled(arena, page, DIM, region->path),
                more > 1 ? format(arena, ", and %s beside it", counted(arena, (int64_t)more - 1, "file")) : "");
}

static void print_table(const Run *run, const Page *page)
{
    SCRATCH(arena);
    Grid grid = {.arena = &arena};
    Strings titles = split(&arena, "region calls event total file", ' ');
    EACH (title, titles)
        grid_column(&grid, *title, strstr("calls total", *title) ? COLUMN_NUMBER : COLUMN_TEXT);
    EACH (region, run->regions) {
        const char *event;
        json_t *total;
        json_object_foreach (json_object_get(region->record, "totals"), event, total) {
            grid_text(&grid, region->name);
            grid_count(&grid, run_region_calls(region));
            grid_text(&grid, event);
            grid_count(&grid, json_integer_value(total));
            grid_text(&grid, region->path);
        }
    }
    grid_print(&grid, page);
}

bool overview_print(const Run *run, const Page *page, Error *error)
{
    if (page->format == FORMAT_JSON)
        json_print(json_incref(run->record), page->out);
    else if (page->format != FORMAT_TEXT)
        print_table(run, page);
    for (size_t i = 0; page->format == FORMAT_TEXT && i < run->regions.count; i++) {
        SCRATCH(arena);
        Costs costs = {0};
        bool ok = run_load(run, &run->regions.items[i], 0, &costs, error);
        if (ok)
            print_region(&arena, &run->regions.items[i], &costs, page);
        costs_release(&costs);
        if (!ok)
            return false;
    }
    return true;
}
