#include "render/tables/overview.h"

#include <math.h>

#include "base/files.h"
#include "base/unicode.h"
#include "render/shorten.h"
#include "render/tables/growth_table.h"
#include "render/view.h"
#include "store/views.h"

enum { TOP_FUNCTIONS = 3, MAX_REGIONS_IN_FULL = 12 };

static Strings details_of(Arena *arena, const Result *region, const char *event)
{
    Strings details = {0};
    Unit unit = event_unit(event);
    const CallSpread *calls = &region->per_call;
    const RankSpread *ranks = &region->ranks;
    const RepeatSpread *repeat = &region->repeat;
    if (calls->most_expensive)
        PUSH(arena, details,
             format(arena, "%s per call: min %s, median %s, max %s; the most expensive is call %s", event,
                    amount_text(arena, calls->min, unit), amount_text(arena, calls->median, unit),
                    amount_text(arena, calls->max, unit), with_commas(arena, calls->most_expensive)));
    if (ranks->count)
        PUSH(arena, details,
             format(arena, "%s over %s ranks: min %s, mean %s, max %s; the slowest is rank %s", event,
                    with_commas(arena, ranks->count), amount_text(arena, ranks->min, unit),
                    amount_text(arena, llround(ranks->mean), unit), amount_text(arena, ranks->max, unit),
                    with_commas(arena, ranks->slowest)));
    if (repeat->interval.runs)
        PUSH(arena, details, describe_interval(arena, region));
    else if (repeat->runs)
        PUSH(arena, details,
             format(arena, "%s over %s runs: min %s, max %s, a spread of %.3g%%%s%s", event,
                    with_commas(arena, repeat->runs), amount_text(arena, repeat->min, unit),
                    amount_text(arena, repeat->max, unit), repeat->percent,
                    repeat->varying.count ? "; these vary: " : "", join_some(arena, repeat->varying, 5)));
    if (repeat->runs && repeat->min != repeat->max && region->tally.clock_reader)
        PUSH(arena, details,
             format(arena, "%s reads the clock, which can make counts vary", region->tally.clock_reader));
    if (region->is_inlining_unknown)
        PUSH(arena, details, ONLY_REAL_CALLS);
    if (describe_elsewhere(arena, region))
        PUSH(arena, details, describe_elsewhere(arena, region));
    if (result_is_traced(region))
        PUSH(arena, details, "this is " TRACED_TIME);
    if (describe_copies(arena, region))
        PUSH(arena, details, describe_copies(arena, region));
    if (region->tally.estimated && !region->tally.is_upper_bound)
        PUSH(arena, details,
             "the total is exact, but callees that also run outside the region are shared out by proportion");
    if (region->accuracy)
        PUSH(arena, details, region->accuracy);
    if (region->inner_calls_are_bounds)
        PUSH(arena, details, "the call counts of its functions are upper bounds");
    return details;
}

/* A function, and the line where most of its cost is. */
typedef struct {
    Name name, file;
    Count cost;
    const OwnLine *line; /* or NULL */
} Leader;
typedef VECTOR(Leader) Leaders;

static int compare_leaders(const void *a_pointer, const void *b_pointer)
{
    const Leader *a = a_pointer, *b = b_pointer;
    return a->cost != b->cost ? ORDER(b->cost, a->cost) : strcmp(a->name, b->name);
}

/* Empty for a region that is all library code: the line that called it would say nothing. Allocations, though, are
 * often all made in libraries. */
static Leaders own_leaders(Arena *arena, const Costs *costs, OwnOptions options)
{
    options.trusted = COUNTS_NONE;
    OwnLines own = own_lines_of(arena, costs, options);
    Table sums = {.key_size = 2 * sizeof(Name), .row_size = sizeof(Leader)};
    EACH (line, own.lines) {
        if (equal(line->file, "???"))
            continue;
        Leader *sum = table_put(arena, &sums, (const Name[]){line->function, line->function_file});
        sum->cost = count_sum(sum->cost, line->cost[0]);
        sum->line = sum->line && sum->line->cost[0] >= line->cost[0] ? sum->line : line;
    }
    bool says_much = own.has_own_cost || costs->is_sparse;
    return (Leaders){(Leader *)(void *)sums.rows, says_much ? sums.count : 0, 0};
}

static Leaders leaders_of(Arena *arena, const Costs *costs, OwnOptions options)
{
    Leaders leaders = costs->has_frames ? own_leaders(arena, costs, options) : (Leaders){0};
    if (leaders.count == 0) {
        Summary summary = summarise(arena, costs, BY_FUNCTION);
        leaders = (Leaders){0};
        EACH (item, summary.items)
            PUSH(arena, leaders, (Leader){item->name, item->file, item->self[0], NULL});
    }
    SORT(leaders, compare_leaders);
    return leaders;
}

static void print_region(Arena *arena, const Record *record, const Result *region, const Costs *costs, const Page *page)
{
    FILE *out = page->out;
    Strings totals = {0}, details = details_of(arena, region, costs->events.names[0]);
    for (size_t i = 0; i < costs->events.count; i++)
        PUSH(arena, totals, total_text(arena, costs->events.names[i], costs->totals[i]));
    fprintf(out, "%s: %s\n", styled(arena, page, BOLD, region->name),
            printable(arena, with_calls(arena, region, join(arena, totals, ", ")), ""));
    Leaders leaders = leaders_of(arena, costs, result_own_options(region, &record->own_code, (NameFilter){0}));
    for (size_t i = 0; i < MIN(leaders.count, TOP_FUNCTIONS) && leaders.items[i].cost > 0; i++) {
        const Leader *leader = &leaders.items[i];
        const OwnLine *line = leader->line;
        const char *place = line ? format(arena, ", most at %s",
                                          printable(arena, own_place(arena, line->file, (int64_t)line->line), ""))
                                 : "";
        size_t room = page->width > 30 ? page->width - 10 : 150;
        fprintf(out, "  %5.1f%%  %s%s\n", percent_of((double)leader->cost, (double)costs->totals[0]),
                shortened(arena, printable(arena, leader->name, ""), room - MIN(room / 2, strlen(place))), place);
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

static void print_list(const Page *page, const StoredRun *run)
{
    SCRATCH(arena);
    const Record *record = &run->record;
    const char *event = record->regions.items[0].events.count ? record->regions.items[0].events.names[0] : "";
    Grid grid = {.arena = &arena};
    grid_column(&grid, event, COLUMN_NUMBER);
    grid_column(&grid, "calls", COLUMN_NUMBER);
    grid_column(&grid, record->harness ? "test" : "region", COLUMN_NAME);
    EACH (region, record->regions) {
        grid_amount(&grid, region->totals[0], event_unit(event));
        grid_calls(&grid, region->tally.calls);
        grid_text(&grid, region->name);
    }
    page_grid(page, &grid);
}

/* Prints each shared detail once, with the regions that it applies to, and then the run's folder. */
static void print_shared_details(const Page *page, const StoredRun *run)
{
    SCRATCH(arena);
    Caveats details = {0};
    EACH (region, run->record.regions) {
        Strings own = details_of(&arena, region, region->events.count ? region->events.names[0] : "");
        EACH (detail, own)
            PUSH(&arena, details,
                 (Caveat){NOTE_OTHER, hash_bytes(*detail, strlen(*detail)), region->name,
                          format(&arena, "%s: %s", region->name, *detail)});
    }
    Strings told = caveats_told(&arena, details);
    EACH (text, told)
        page_note(page, *text);
    fprintf(page->out, "%s\n", styled(&arena, page, DIM, run->path));
}

/* Named regions are few, and each is of interest. Those of a suite or an `each` are many. */
static bool is_long_list(const Record *record)
{
    size_t grouped = 0;
    EACH (region, record->regions)
        grouped += region->group != NULL;
    return record->harness ? record->regions.count > 1 : grouped > MAX_REGIONS_IN_FULL;
}

bool overview_print_text(const Page *page, const StoredRun *run, Error *error)
{
    if (record_has_sizes(&run->record)) {
        bool ok = growth_print(page, run, NULL, true, error);
        print_shared_details(page, run);
        return ok;
    }
    if (is_long_list(&run->record)) {
        print_list(page, run);
        print_shared_details(page, run);
        return growth_print(page, run, NULL, true, error);
    }
    EACH (region, run->record.regions) {
        SCRATCH(arena);
        Costs costs = {0};
        bool ok = stored_run_load(run, region, KEEP_LINES, &costs, error);
        if (ok)
            print_region(&arena, &run->record, region, &costs, page);
        costs_release(&costs);
        if (!ok)
            return false;
    }
    return true;
}

bool overview_print_grid(const Page *page, const StoredRun *run, Error *error)
{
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
            grid_calls(&grid, region->tally.calls);
            grid_text(&grid, region->events.names[i]);
            grid_amount(&grid, region->totals[i], event_unit(region->events.names[i]));
            /* A file is named after its region, and so may spell out the home folder. */
            bool is_private = page->format->is_for_people && !equal(result_key(region), region->name);
            grid_text(&grid, is_private ? run->path : region->path);
        }
    page_grid(page, &grid);
    return !page->format->is_for_people || growth_print(page, run, NULL, true, error);
}
