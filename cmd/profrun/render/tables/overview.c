#include "render/tables/overview.h"

#include <math.h>

#include "base/files.h"
#include "base/unicode.h"
#include "render/shorten.h"
#include "render/view.h"
#include "store/views.h"

enum { TOP_FUNCTIONS = 3 };

static Strings details_of(Arena *arena, const RegionRecord *region, const char *event)
{
    Strings details = {0};
    const CallSpread *calls = &region->per_call;
    const RankSpread *ranks = &region->ranks;
    const RepeatSpread *repeat = &region->repeat;
    if (calls->most_expensive)
        PUSH(arena, details,
             format(arena, "%s per call: min %s, median %s, max %s; the most expensive is call %s", event,
                    with_commas(arena, calls->min), with_commas(arena, calls->median), with_commas(arena, calls->max),
                    with_commas(arena, calls->most_expensive)));
    if (ranks->count)
        PUSH(arena, details,
             format(arena, "%s over %s ranks: min %s, mean %s, max %s; the slowest is rank %s", event,
                    with_commas(arena, ranks->count), with_commas(arena, ranks->min),
                    with_commas(arena, llround(ranks->mean)), with_commas(arena, ranks->max),
                    with_commas(arena, ranks->slowest)));
    if (repeat->runs)
        PUSH(arena, details,
             format(arena, "%s over %s runs: min %s, max %s, a spread of %.3g%%%s%s", event,
                    with_commas(arena, repeat->runs), with_commas(arena, repeat->min), with_commas(arena, repeat->max),
                    repeat->percent, repeat->varying.count ? "; these vary: " : "",
                    join_some(arena, repeat->varying, 5)));
    if (region->accuracy)
        PUSH(arena, details, region->accuracy);
    if (region->inner_calls_are_bounds)
        PUSH(arena, details, "the call counts of its functions are upper bounds");
    return details;
}

static void print_region(Arena *arena, const RegionRecord *region, const Costs *costs, const Page *page)
{
    FILE *out = page->out;
    Strings totals = {0}, details = details_of(arena, region, costs->events.names[0]);
    for (size_t i = 0; i < costs->events.count; i++)
        PUSH(arena, totals, format(arena, "%s %s", with_commas(arena, costs->totals[i]), costs->events.names[i]));
    fprintf(out, "%s: %s\n", styled(arena, page, BOLD, region->name),
            printable(arena, with_calls(arena, region, join(arena, totals, ", ")), ""));
    Summary summary = summarise(arena, costs, BY_FUNCTION);
    Ranking ranking = summary_by_self(arena, &summary, 0);
    for (size_t i = 0; i < MIN(ranking.count, TOP_FUNCTIONS) && ranking.items[i]->self[0] > 0; i++) {
        const char *name = printable(arena, ranking.items[i]->name, "");
        fprintf(out, "  %5.1f%%  %s\n", percent_of((double)ranking.items[i]->self[0], (double)costs->totals[0]),
                shortened(arena, name, page->width > 30 ? page->width - 10 : 150));
    }
    EACH (detail, details)
        fprintf(out, "  %s\n", abridged(arena, printable(arena, *detail, "")));
    int64_t others = (int64_t)region->files.count - 1;
    if (region->path)
        fprintf(out, "  %s%s\n", styled(arena, page, DIM, region->path),
                others > 0 ? format(arena, ", and %s beside it", counted(arena, others, "file")) : "");
    if (region->path && is_file(view_path(arena, region->path)))
        fprintf(out, "  in KCachegrind, open %s\n", styled(arena, page, DIM, view_path(arena, region->path)));
}

bool overview_print_text(const Page *page, const StoredRun *run, Error *error)
{
    EACH (region, run->record.regions) {
        SCRATCH(arena);
        Costs costs = {0};
        bool ok = stored_run_load(run, region, 0, &costs, error);
        if (ok)
            print_region(&arena, region, &costs, page);
        costs_release(&costs);
        if (!ok)
            return false;
    }
    return true;
}

bool overview_print_grid(const Page *page, const StoredRun *run, Error *error)
{
    (void)error;
    SCRATCH(arena);
    Grid grid = {.arena = &arena};
    grid_column(&grid, "region", COLUMN_TEXT);
    grid_column(&grid, "calls", COLUMN_NUMBER);
    grid_column(&grid, "event", COLUMN_TEXT);
    grid_column(&grid, "total", COLUMN_NUMBER);
    grid_column(&grid, "file", COLUMN_TEXT);
    EACH (region, run->record.regions)
        for (size_t i = 0; i < region->events.count; i++) {
            grid_text(&grid, region->name);
            grid_calls(&grid, region->calls);
            grid_text(&grid, region->events.names[i]);
            grid_count(&grid, region->totals[i]);
            grid_text(&grid, region->path);
        }
    page_grid(page, &grid);
    return true;
}
