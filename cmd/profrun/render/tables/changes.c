#include "render/tables/changes.h"

#include "render/tables/failures.h"

enum { LINES_SHOWN = 3, UNMOVED_LISTED = 5, REGIONS_DETAILED = 20 };
enum { BRIEF_ROWS = 4, BRIEF_FAILURES = 2, BRIEF_CULPRITS = 2, BRIEF_LIMITS = 3, BRIEF_NOTES = 3 };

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
    bool is_set_aside = region->set_aside && !judged_change(region);
    if (region->is_within_noise || is_set_aside)
        AT(grid->cells, grid->cells.count - 1)->color = NULL;
    grid_text(grid, format(grid->arena, "%s%s", percent,
                           region->is_within_noise ? ", within noise"
                           : is_set_aside          ? ", set aside"
                                                   : ""));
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
    page_blank_line(page);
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
    page_blank_line(page);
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

static void print_some(const Page *page, void (*print)(const Page *page, const char *text), const char *label,
                       Strings texts, size_t most)
{
    SCRATCH(arena);
    size_t shown = texts.count - 1 == most ? texts.count : MIN(texts.count, most);
    for (size_t i = 0; i < shown; i++)
        print(page, format(&arena, "%s: %s", label, texts.items[i]));
    if (shown < texts.count)
        page_note(page, format(&arena, "and %zu more; -v shows all", texts.count - shown));
}

static void print_brief_table(Arena *arena, const Comparison *comparison, const Page *page)
{
    RankedRegions ranked = rank_regions(arena, comparison);
    bool has_few = ranked.count <= BRIEF_ROWS;
    Grid grid = table_for(arena, comparison->regions.items[0].event, "region");
    Strings notes = {0};
    size_t shown = 0;
    EACH (region, ranked)
        if (shown < BRIEF_ROWS && (has_few || standing_of(*region) < STANDING_EMPTY)) {
            changes_add_total(&grid, *region);
            grid_text(&grid, changes_name(arena, (*region)->name, (*region)->old_name));
            shown++;
            EACH (note, (*region)->notes)
                if (has_few)
                    PUSH(arena, notes, format(arena, "region '%s': %s", (*region)->name, *note));
        }
    if (shown)
        page_grid(page, &grid);
    print_some(page, page_note, "note", notes, BRIEF_NOTES);
    if (!has_few)
        page_note(page, format(arena, "%s; -v shows all", headline_of(arena, comparison).movements));
}

static void print_in_full(Arena *arena, const Comparison *comparison, const Page *page, size_t top)
{
    print_table(arena, comparison, page, top == SIZE_MAX);
    RankedRegions ranked = rank_regions(arena, comparison);
    size_t detailed = 0, limit = top == SIZE_MAX ? SIZE_MAX : REGIONS_DETAILED;
    EACH (region, ranked)
        if (changes_has_details(*region) && detailed++ < limit)
            changes_print_details(page, comparison, *region, top);
    if (detailed)
        page_blank_line(page);
    if (detailed > limit)
        page_note(page, format(arena, "%s changed too; `profrun diff --top 0` shows them all",
                               counted(arena, (int64_t)(detailed - limit), "more region")));
}

static void print_regions(Arena *arena, const Comparison *comparison, const Page *page, size_t top)
{
    if (top == BRIEFLY)
        print_brief_table(arena, comparison, page);
    else
        print_in_full(arena, comparison, page, top);
    if (comparison->set_aside)
        page_note(page, comparison->set_aside);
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

static void print_failures(Arena *arena, const Comparison *comparison, const Page *page, bool is_brief)
{
    size_t most = is_brief ? BRIEF_FAILURES : SIZE_MAX;
    Failures failures = group_failures(arena, comparison, most, is_brief ? BRIEF_CULPRITS : SIZE_MAX);
    bool lists_all = !is_brief || rank_excesses(arena, comparison).count <= BRIEF_LIMITS;
    for (size_t i = 0; i < MIN(failures.count, most); i++) {
        const Failure *failure = &failures.items[i];
        page_heading(page, excess_text(arena, *AT(failure->excesses, 0)));
        EACH (detail, failure->details)
            page_note(page, format(arena, "  %s", *detail));
        if (failure_others(arena, failure))
            page_note(page, format(arena, "  %s%s", failure_others(arena, failure), lists_all ? ":" : ""));
        for (size_t k = 1; lists_all && k < failure->excesses.count; k++)
            page_note(page, excess_text(arena, failure->excesses.items[k]));
    }
    if (failures.count > most)
        page_note(page, format(arena, "%s; -v shows all", failures_left_out(arena, failures, most)));
}

void changes_print(const Page *page, const Comparison *comparison, size_t top)
{
    SCRATCH(arena);
    size_t most = top == BRIEFLY ? BRIEF_NOTES : SIZE_MAX - 1;
    print_some(page, page_note, "note", comparison->notes, most);
    if (comparison->regions.count)
        print_regions(&arena, comparison, page, top);
    print_some(page, page_note, "note", comparison->unmeasured, SIZE_MAX - 1);
    if (comparison->advice)
        page_note(page, comparison->advice);
    print_some(page, page_note, "warning", changes_unchecked(&arena, comparison), most);
    print_failures(&arena, comparison, page, top == BRIEFLY);
    print_some(page, page_heading, "limits cannot be checked", comparison->gaps, most);
    Headline headline = headline_of(&arena, comparison);
    bool is_against_base = comparison->regions.count && comparison->old->record.base_commit;
    if (headline.kind != HEADLINE_UNJUDGED || is_against_base)
        page_heading(page, headline.text);
}
