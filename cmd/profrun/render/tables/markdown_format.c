#include "render/tables/markdown_format.h"

#include "render/escape.h"
#include "render/tables/history_table.h"
#include "render/tables/overview.h"
#include "render/tables/report_page.h"
#include "render/tables/review.h"

static void print_heading(const Page *page, const char *text)
{
    SCRATCH(arena);
    fprintf(page->out, "### %s\n\n", escape_markdown(&arena, text));
}

static void print_note(const Page *page, const char *text)
{
    SCRATCH(arena);
    fprintf(page->out, "%s\n\n", escape_markdown(&arena, text));
}

static void print_grid(const Page *page, const Grid *grid)
{
    if (grid->columns.count == 0)
        return;
    FILE *out = page->out;
    SCRATCH(arena);
    size_t count = grid->columns.count;
    EACH (column, grid->columns)
        fprintf(out, "| %s ", escape_markdown(&arena, column->title));
    fputs("|\n", out);
    EACH (column, grid->columns)
        fputs(column->kind == COLUMN_NUMBER ? "|--:" : "|:--", out);
    fputs("|\n", out);
    for (size_t i = 0; i < grid->cells.count; i++) {
        const Cell *cell = &grid->cells.items[i];
        fprintf(out, "| %s %s", cell->exact ? cell->shown : escape_markdown(&arena, cell->shown),
                (i + 1) % count ? "" : "|\n");
    }
    fputc('\n', out);
}

const TableFormat markdown_format = {
    .name = "markdown",
    .is_for_people = true,
    .has_notes = true,
    .leads_with_verdict = true,
    .heading = print_heading,
    .note = print_note,
    .grid = print_grid,
    .overview = overview_print_grid,
    .report_region = report_page_print,
    .report_growth = report_page_growth,
    .comparison = review_print,
    .history = history_print,
};
