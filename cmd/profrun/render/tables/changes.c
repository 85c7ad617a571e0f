#include "render/tables/changes.h"

#include "render/tables/headline.h"

enum { LINES_SHOWN = 3, UNMOVED_LISTED = 5, REGIONS_DETAILED = 20 };

void changes_add_columns(Grid *grid, const char *event)
{
    grid_column(grid, format(grid->arena, "old %s", event), COLUMN_NUMBER);
    grid_columns(grid, "new,change,%,calls", COLUMN_NUMBER);
}

static Grid table_for(Arena *arena, const char *event, const char *subject)
{
    Grid grid = {.arena = arena};
    changes_add_columns(&grid, event);
    grid_column(&grid, subject, COLUMN_NAME);
    return grid;
}

static const char *calls_text(Arena *arena, Change calls)
{
    const char *old = calls.old == UNKNOWN_CALLS ? "?" : with_commas(arena, calls.old),
               *new = calls.new == UNKNOWN_CALLS ? "?" : with_commas(arena, calls.new);
    if (calls.old != calls.new)
        return format(arena, "%s → %s", old, new);
    return calls.new > 0 ? new : "";
}

static void add_amounts(Grid *grid, Change cost, Unit unit)
{
    grid_amount(grid, cost.old, unit);
    grid_amount(grid, cost.new, unit);
    grid_delta(grid, change_delta(cost), unit);
}

static const char *percent_text(Arena *arena, Change cost, ChangeStatus status)
{
    return status == CHANGE_NEW || status == CHANGE_VANISHED ? change_status_names[status]
                                                             : change_percent(arena, cost);
}

void changes_add_total(Grid *grid, const RegionChange *region)
{
    const char *percent = percent_text(grid->arena, region->total, region->status);
    add_amounts(grid, region->total, region->unit);
    if (region->is_within_noise)
        AT(grid->cells, grid->cells.count - 1)->color = NULL;
    grid_text(grid, region->is_within_noise ? format(grid->arena, "%s, within noise", percent) : percent);
    grid_text(grid, calls_text(grid->arena, region->calls));
}

const char *changes_name(Arena *arena, const char *name, const char *old_name)
{
    return old_name ? format(arena, "%s (renamed from %s)", name, old_name) : name;
}

static void add_row(Grid *grid, Change cost, Unit unit, ChangeStatus status, Change calls, const char *name)
{
    add_amounts(grid, cost, unit);
    grid_text(grid, percent_text(grid->arena, cost, status));
    grid_text(grid, calls_text(grid->arena, calls));
    grid_text(grid, name);
}

static void print_rows(Arena *arena, const Page *page, const Grid *grid, size_t count, size_t top)
{
    if (grid->cells.count)
        page_grid(page, grid);
    if (count > top)
        page_note(page, format(arena, "and %s more", with_commas(arena, (int64_t)(count - top))));
}

static void print_notes(const Page *page, const RegionChange *region)
{
    EACH (note, region->notes)
        page_note(page, *note);
}

static void print_own_lines(Arena *arena, const RegionChange *region, const Page *page, size_t top)
{
    Grid grid = {.arena = arena};
    bool leads_anywhere = false;
    for (size_t i = 0; i < MIN(region->own_lines.count, top); i++)
        leads_anywhere |= *region->own_lines.items[i].led_to != '\0';
    grid_column(&grid, format(arena, "old %s", region->event), COLUMN_NUMBER);
    grid_columns(&grid, "new,change,%", COLUMN_NUMBER);
    grid_column(&grid, "your line", COLUMN_TEXT);
    grid_columns(&grid, leads_anywhere ? "function,led to" : "function", COLUMN_NAME);
    for (size_t i = 0; i < MIN(region->own_lines.count, top); i++) {
        const OwnLineChange *line = &region->own_lines.items[i];
        add_amounts(&grid, line->cost, region->unit);
        grid_text(&grid, change_percent(arena, line->cost));
        grid_text(&grid, own_place(arena, line->file, line->line));
        grid_text(&grid, line->function);
        if (leads_anywhere)
            grid_text(&grid, line->led_to);
    }
    page_gap(page);
    page_heading(page, format(arena, "%s: your own lines, with the library code under them", region->name));
    print_rows(arena, page, &grid, region->own_lines.count, top);
}

static void print_functions(Arena *arena, const RegionChange *region, RowOptions rows, const Page *page, size_t top)
{
    static const char *const subjects[] = {"function", "file", "object", "source function", "function"};
    Grid grid = table_for(arena, region->event, subjects[rows.grouping]);
    for (size_t i = 0; i < MIN(region->functions.count, top); i++) {
        const FunctionChange *function = &region->functions.items[i];
        add_row(&grid, function->self, region->unit, function->status, function->calls,
                changes_name(arena, function->name, function->old_name));
        for (size_t j = 0; j < MIN(function->lines.count, LINES_SHOWN); j++) {
            const LineChange *line = &function->lines.items[j];
            add_row(&grid, line->self, region->unit, CHANGE_CHANGED, (Change){0},
                    format(arena, "  at %s:%lld", line->file, (long long)line->line));
        }
    }
    page_gap(page);
    page_heading(page, format(arena, "%s: %s cost by %s", region->name, rows.is_inclusive ? "inclusive" : "self",
                              subjects[rows.grouping]));
    print_notes(page, region);
    print_rows(arena, page, &grid, region->functions.count, top);
}

bool changes_has_details(const RegionChange *region)
{
    return region->own_lines.count || region->functions.count || region->notes.count;
}

void changes_print_details(const Page *page, const Comparison *comparison, const RegionChange *region, size_t top)
{
    SCRATCH(arena);
    bool is_only_by_own = comparison->rows.grouping == BY_OWN && region->compares_own_lines;
    if (is_only_by_own ? region->own_lines.count || region->notes.count
                       : region->own_lines.count && !comparison->has_grouping)
        print_own_lines(&arena, region, page, top);
    if (is_only_by_own)
        print_notes(page, region);
    else if (region->functions.count || region->notes.count)
        print_functions(&arena, region, comparison->rows, page, top);
}

const char *changes_excess(Arena *arena, const LimitResult *result)
{
    return format(arena, "limit exceeded: region '%s': %s", result->region, result->text);
}

Strings changes_unchecked(Arena *arena, const Comparison *comparison)
{
    Caveats unchecked = {0};
    EACH (result, comparison->results)
        if (result->kind == RESULT_UNCHECKED) {
            const char *subject = result->limit->subject.text;
            PUSH(arena, unchecked,
                 caveat_of(arena, NOTE_OTHER, result->region, format(arena, "%s: %s", subject, result->cause),
                           ": the limit on %s was not checked: %s", subject, result->text));
        }
    return caveats_told(arena, unchecked);
}

static void print_table(Arena *arena, const Comparison *comparison, const Page *page, bool shows_all)
{
    Grid grid = table_for(arena, comparison->regions.items[0].event, "region");
    size_t unmoved = 0;
    EACH (region, comparison->regions)
        unmoved += standing_of(region) == STANDING_UNMOVED;
    bool lists_unmoved = shows_all || unmoved <= UNMOVED_LISTED;
    EACH (region, comparison->regions)
        if (lists_unmoved || standing_of(region) != STANDING_UNMOVED) {
            changes_add_total(&grid, region);
            grid_text(&grid, changes_name(arena, region->name, region->old_name));
        }
    if (grid.cells.count)
        page_grid(page, &grid);
    if (!lists_unmoved)
        page_note(page, format(arena, "%s did not move", counted(arena, (int64_t)unmoved, "region")));
}

static void print_regions(Arena *arena, const Comparison *comparison, const Page *page, size_t top)
{
    print_table(arena, comparison, page, top == SIZE_MAX);
    RankedRegions ranked = rank_regions(arena, comparison);
    size_t detailed = 0, limit = top == SIZE_MAX ? SIZE_MAX : REGIONS_DETAILED;
    EACH (region, ranked)
        if (changes_has_details(*region) && detailed++ < limit)
            changes_print_details(page, comparison, *region, top);
    if (detailed)
        page_gap(page);
    if (detailed > limit)
        page_note(page, format(arena, "%s changed too; `profrun diff --top 0` shows them all",
                               counted(arena, (int64_t)(detailed - limit), "more region")));
    bool any_changed = false, any_compared = false, any_noisy = false;
    Caveats empty = {0};
    EACH (region, comparison->regions) {
        any_changed |= region->status != CHANGE_SAME || region->old_name;
        any_noisy |= region->is_within_noise;
        any_compared |= !region->is_empty;
        if (region->is_empty)
            PUSH(arena, empty,
                 caveat_of(arena, NOTE_OTHER, region->name, NULL,
                           " measured nothing on either side, so it was not compared"));
    }
    Strings told = caveats_told(arena, empty);
    EACH (text, told)
        page_note(page, *text);
    if (any_compared && !any_changed)
        page_note(page, any_noisy ? "no change beyond noise" : "no change");
}

static void print_results(Arena *arena, const Comparison *comparison, const Page *page)
{
    Strings unchecked = changes_unchecked(arena, comparison);
    EACH (text, unchecked)
        page_note(page, format(arena, "warning: %s", *text));
    EACH (result, comparison->results) {
        if (result->kind != RESULT_EXCEEDED)
            continue;
        page_heading(page, changes_excess(arena, result));
        EACH (culprit, result->culprits)
            page_note(page, format(arena, "  %s", *culprit));
    }
    EACH (gap, comparison->gaps)
        page_heading(page, format(arena, "limits cannot be checked: %s", *gap));
}

void changes_print(const Page *page, const Comparison *comparison, size_t top)
{
    SCRATCH(arena);
    EACH (note, comparison->notes)
        page_note(page, format(&arena, "note: %s", *note));
    if (comparison->regions.count)
        print_regions(&arena, comparison, page, top);
    if (comparison->advice)
        page_note(page, comparison->advice);
    print_results(&arena, comparison, page);
    Headline headline = headline_of(&arena, comparison);
    bool is_against_base = comparison->regions.count && comparison->old->record.base_commit;
    if (headline.kind != HEADLINE_UNJUDGED || is_against_base)
        page_heading(page, headline.text);
}
