#include "render/tables/history_table.h"

#include <math.h>

#include "base/text_file.h"
#include "render/history_words.h"

enum { TREND_WIDTH = 24, REGIONS_PER_COMMIT = 3, LINES_PER_STEP = 3, REASON_LINES = 4 };

/* Markdown would take a deep indent for code. */
static void print_indented(const Page *page, int depth, const char *text)
{
    SCRATCH(arena);
    page_note(page, format(&arena, "%*s%s", page->format->is_monospaced ? 2 * depth : 0, "", text));
}

static Change ends_of(const Trend *trend)
{
    return (Change){trend->points.items[0].value, trend->points.items[trend->points.count - 1].value};
}

static Change extremes_of(const Trend *trend)
{
    Change extremes = {INT64_MAX, INT64_MIN};
    EACH (point, trend->points)
        extremes = (Change){MIN(extremes.old, point->value), MAX(extremes.new, point->value)};
    return extremes;
}

static double movement_of(const Trend *trend)
{
    Change extremes = extremes_of(trend);
    return percent_of((double)change_delta(extremes), fmax((double)extremes.old, 1));
}

/* A bar for each stretch of commits, at its last figure. The full height is at least 1%, so that noise stays flat. */
static const char *bars_of(Arena *arena, const History *history, const Trend *trend)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    Text text = {.arena = arena};
    Change extremes = extremes_of(trend);
    double height = fmax((double)change_delta(extremes), fmax((double)extremes.old / 100, 1));
    size_t count = history->commits.count, width = MIN(count, TREND_WIDTH);
    for (size_t i = 0; i < width; i++) {
        size_t known =
            count_up_to(trend->points.items, trend->points.count, sizeof(Point), (i + 1) * count / width - 1);
        bool is_gone = known == trend->points.count && trend->points.items[known - 1].commit < i * count / width;
        double level = known ? (double)(trend->points.items[known - 1].value - extremes.old) / height : 0;
        text_add(&text, known && !is_gone ? bars[lround(level * 7)] : " ");
    }
    return text_string(&text);
}

static int compare_movements(const void *a_pointer, const void *b_pointer)
{
    const Trend *a = a_pointer, *b = b_pointer;
    int order = ORDER(movement_of(b), movement_of(a));
    return order ? order : strcmp(a->name, b->name);
}

static void print_trends(const Page *page, const History *history, size_t top)
{
    SCRATCH(arena);
    VECTOR(Trend) ranked = {0};
    EACH (trend, history->trends)
        PUSH(&arena, ranked, *trend);
    SORT(ranked, compare_movements);
    Grid grid = {.arena = &arena};
    grid_columns(&grid, "first,last,change", COLUMN_NUMBER);
    grid_column(&grid, "trend", COLUMN_TEXT);
    grid_column(&grid, "region", COLUMN_NAME);
    for (size_t i = 0; i < MIN(ranked.count, top); i++) {
        const Trend *trend = &ranked.items[i];
        Change ends = ends_of(trend);
        grid_amount(&grid, ends.old, history->unit);
        grid_amount(&grid, ends.new, history->unit);
        PUSH(&arena, grid.cells,
             (Cell){change_percent(&arena, ends), NULL,
                    ends.old == ends.new  ? NULL
                    : ends.old < ends.new ? RED
                                          : GREEN});
        grid_text(&grid, bars_of(&arena, history, trend));
        grid_text(&grid, trend->name);
    }
    page_grid(page, &grid);
    if (ranked.count > top)
        page_note(page, format(&arena, "and %s that moved less; `--top 0` shows them all",
                               counted(&arena, (int64_t)(ranked.count - top), "region")));
}

static void print_lines(const Page *page, const History *history, const TrendStep *step, size_t most)
{
    SCRATCH(arena);
    for (size_t i = 0; i < MIN(step->lines.count, most); i++) {
        const StepLine *line = &step->lines.items[i];
        const char *text = step_line_text(&arena, line);
        print_indented(page, 2, step_line_summary(&arena, history, line));
        if (text && (line->is_edited || i == 0))
            print_indented(page, 3,
                           format(&arena, "%s %s",
                                  !line->is_edited   ? "line:"
                                  : line->change > 0 ? "edited:"
                                                     : "was:",
                                  replaced(&arena, text, "\t", " ")));
    }
}

static const char *commit_title(Arena *arena, const History *history, size_t commit)
{
    return format(arena, "%s %s", short_id(arena, history, commit), AT(history->commits, commit)->commit->subject);
}

static bool have_same_cause(const TrendStep *a, const TrendStep *b)
{
    return a->lines.count && b->lines.count && a->lines.items->file == b->lines.items->file &&
           a->lines.items->line == b->lines.items->line && a->lines.items->function == b->lines.items->function;
}

/* All of `steps` belong to one commit. */
static void print_steps(const Page *page, const History *history, TrendSteps steps, size_t most)
{
    SCRATCH(arena);
    Strings told = {0};
    page_blank_line(page);
    page_heading(page, format(&arena, "step: %s", commit_title(&arena, history, steps.items->commit)));
    for (size_t i = 0; i < MIN(steps.count, most); i++) {
        const TrendStep *step = &steps.items[i];
        print_indented(page, 1,
                       format(&arena, "%s: %s → %s (%s)", AT(history->trends, step->trend)->name,
                              amount_text(&arena, step->shift.old, history->unit),
                              amount_text(&arena, step->shift.new, history->unit), step_percent(&arena, step)));
        if (i == 0 || !have_same_cause(step, step - 1))
            print_lines(page, history, step, LINES_PER_STEP);
        Strings notes = step_notes(&arena, history, step);
        EACH (note, notes)
            strings_add_once(&arena, &told, *note);
    }
    if (steps.count > most)
        print_indented(page, 1,
                       format(&arena, "and %s", counted(&arena, (int64_t)(steps.count - most), "more region")));
    EACH (note, told)
        print_indented(page, 1, format(&arena, "note: %s", *note));
}

static void print_drift(const Page *page, const History *history, const Trend *trend)
{
    SCRATCH(arena);
    page_blank_line(page);
    page_heading(page, format(&arena, "drift: %s: %s", trend->name, drift_text(&arena, history, &trend->drift)));
    EACH (rise, trend->drift.largest) {
        bool is_one_commit = rise->since + 1 == rise->commit;
        print_indented(
            page, 1,
            format(&arena, "%+.2f%% %s %s", rise->shift.percent,
                   is_one_commit ? "in" : format(&arena, "from %s to", short_id(&arena, history, rise->since)),
                   commit_title(&arena, history, rise->commit)));
        print_lines(page, history, rise, 1);
    }
}

static int compare_drifts(const void *a, const void *b)
{
    return ORDER(((const Trend *)b)->drift.percent, ((const Trend *)a)->drift.percent);
}

static size_t print_drifts(const Page *page, const History *history, size_t most)
{
    SCRATCH(arena);
    VECTOR(Trend) drifting = {0};
    EACH (trend, history->trends)
        if (trend->drift.rises)
            PUSH(&arena, drifting, *trend);
    SORT(drifting, compare_drifts);
    for (size_t i = 0; i < MIN(drifting.count, most); i++)
        print_drift(page, history, &drifting.items[i]);
    if (drifting.count > most)
        page_note(page,
                  format(&arena, "and drift in %s", counted(&arena, (int64_t)(drifting.count - most), "more region")));
    return drifting.count;
}

/* Prints the reason's first line, and the end of the output that it quotes. */
static void print_reason(const Page *page, const char *reason)
{
    SCRATCH(arena);
    Strings lines = split_lines(&arena, reason);
    for (size_t i = 0; i < lines.count; i++)
        if (i == 0 || i + REASON_LINES >= lines.count)
            print_indented(page, 1 + (i > 0), lines.items[i]);
}

/* Consecutive commits that have the same problem are reported together. */
static void print_troubles(const Page *page, const History *history, size_t most)
{
    const CommitReport *commits = history->commits.items;
    bool has_failures = false;
    int64_t left_out = 0;
    SCRATCH(arena);
    for (size_t first = 0, last = 0; first < history->commits.count; first = ++last) {
        int64_t count = 1;
        if (!commits[first].reason)
            continue;
        for (size_t i = first + 1; i < history->commits.count &&
                                   (commits[i].status == COMMIT_SKIPPED || commits[i].status == commits[first].status);
             i++) {
            count += commits[i].status != COMMIT_SKIPPED;
            last = commits[i].status != COMMIT_SKIPPED ? i : last;
        }
        has_failures |= commits[last].status != COMMIT_LACKING;
        if (!most) {
            left_out += count;
            continue;
        }
        most--;
        page_blank_line(page);
        page_heading(page, count == 1
                               ? format(&arena, "%s: %s", commit_status_name(commits[first].status),
                                        commit_title(&arena, history, first))
                               : format(&arena, "%s: %s, from %s to %s", commit_status_name(commits[first].status),
                                        counted(&arena, count, "commit"), short_id(&arena, history, first),
                                        short_id(&arena, history, last)));
        /* A build's output could contain anything, so it is kept out of Markdown, which is meant to be posted. */
        if (page->format->is_monospaced || commits[last].status == COMMIT_LACKING)
            print_reason(page, commits[last].reason);
    }
    if (left_out)
        page_note(page, format(&arena, "and %s with such trouble; `--top 0` shows them all",
                               counted(&arena, left_out, "more commit")));
    if (has_failures && page->format->is_monospaced) {
        page_note(page, format(&arena, "a failure is kept too; to try that commit again, remove its .json file from %s",
                               history->folder));
    }
}

void history_print(const Page *page, const History *history, size_t top)
{
    SCRATCH(arena);
    size_t most = top == SIZE_MAX ? top : MIN(top, REGIONS_PER_COMMIT);
    page_heading(page, history_heading(&arena, history));
    print_trends(page, history, top);
    const TrendSteps all = history->steps;
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].commit == all.items[first].commit)
            end++;
        print_steps(page, history, (TrendSteps){all.items + first, end - first, 0}, most);
    }
    if (!print_drifts(page, history, most) && !all.count)
        page_note(page, "there is no step and no drift");
    print_troubles(page, history, most);
    Strings notes = history_notes(&arena, history);
    if (notes.count || history->renamings.count)
        page_blank_line(page);
    for (size_t i = 0; i < MIN(history->renamings.count, top); i++)
        page_note(page, renaming_text(&arena, history, &history->renamings.items[i]));
    if (history->renamings.count > top)
        page_note(page,
                  format(&arena, "and %s", counted(&arena, (int64_t)(history->renamings.count - top), "more rename")));
    EACH (note, notes)
        page_note(page, format(&arena, "note: %s", *note));
}

static void add_commit_cells(Grid *grid, const CommitReport *report)
{
    grid_text(grid, report->commit->id);
    grid_text(grid, commit_date(grid->arena, report->commit));
    grid_text(grid, report->commit->subject);
    grid_text(grid, commit_status_name(report->status));
}

void history_print_rows(const Page *page, const History *history, size_t top)
{
    (void)top;
    SCRATCH(arena);
    Grid grid = {.arena = &arena};
    size_t *next = NEW(&arena, size_t, history->trends.count);
    Table steps = TABLE(uint64_t[2], uint64_t[2]);
    EACH (step, history->steps)
        table_add(&arena, &steps, (const uint64_t[]){step->commit, step->trend});
    grid_columns(&grid, "commit,date,subject,status,region,event,total,step", COLUMN_TEXT);
    for (size_t i = 0; i < history->commits.count; i++) {
        size_t before = grid.cells.count;
        for (size_t k = 0; k < history->trends.count; k++) {
            const Trend *trend = &history->trends.items[k];
            if (next[k] == trend->points.count || trend->points.items[next[k]].commit != i)
                continue;
            uint32_t step = table_find(&steps, (const uint64_t[]){i, k});
            add_commit_cells(&grid, &history->commits.items[i]);
            grid_text(&grid, trend->name);
            grid_text(&grid, history->event);
            grid_count(&grid, trend->points.items[next[k]++].value);
            if (step == NO_ROW)
                grid_text(&grid, "");
            else
                grid_percent(&grid, history->steps.items[step].shift.percent);
        }
        if (grid.cells.count == before)
            add_commit_cells(&grid, &history->commits.items[i]);
        while (grid.cells.count % grid.columns.count)
            grid_text(&grid, "");
    }
    page_grid(page, &grid);
}
