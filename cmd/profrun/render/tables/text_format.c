#include "render/tables/text_format.h"

#include "base/unicode.h"
#include "render/shorten.h"
#include "render/tables/changes.h"
#include "render/tables/history_table.h"
#include "render/tables/overview.h"
#include "render/tables/report_page.h"

enum { COLUMN_SPACING = 2, MIN_NAME_WIDTH = 16, WIDTH_IN_A_PIPE = 200 };

static void print_heading(const Page *page, const char *text)
{
    SCRATCH(arena);
    Strings lines = split(&arena, abridged(&arena, printable(&arena, text, "")), '\n');
    EACH (line, lines)
        fprintf(page->out, "%s\n", styled(&arena, page, BOLD, *line));
}

static void print_note(const Page *page, const char *text)
{
    SCRATCH(arena);
    fprintf(page->out, "%s\n", wrapped(&arena, abridged(&arena, printable(&arena, text, "")), page->width));
}

static void print_blank_line(const Page *page)
{
    fputc('\n', page->out);
}

/* The widest column of names is narrowed first. */
static void fit_widths(const Grid *grid, size_t *widths, size_t room)
{
    size_t total = 0;
    for (size_t i = 0; i < grid->columns.count; i++)
        total += widths[i] + (i ? COLUMN_SPACING : 0);
    while (total > room) {
        size_t *widest = NULL;
        for (size_t i = 0; i < grid->columns.count; i++)
            if (grid->columns.items[i].kind == COLUMN_NAME && widths[i] > (widest ? *widest : MIN_NAME_WIDTH))
                widest = &widths[i];
        if (!widest)
            return;
        size_t cut = *widest > room ? *widest - room : 1;
        *widest -= cut;
        total -= cut;
    }
}

static void print_row(const Grid *grid, const Page *page, const Cell *cells, const size_t *widths)
{
    SCRATCH(arena);
    Text line = {.arena = &arena};
    for (size_t i = 0; i < grid->columns.count; i++) {
        ColumnKind kind = grid->columns.items[i].kind;
        const char *text = printable(&arena, cells[i].shown, "");
        text = kind == COLUMN_NAME ? shortened(&arena, text, widths[i]) : text;
        int padding = (int)(widths[i] - MIN(display_width(text), widths[i]));
        text_printf(&line, "%*s%s%*s", (i ? COLUMN_SPACING : 0) + (kind == COLUMN_NUMBER ? padding : 0), "",
                    styled(&arena, page, cells[i].color, text), kind == COLUMN_NUMBER ? 0 : padding, "");
    }
    while (line.length && line.data[line.length - 1] == ' ')
        line.length--;
    fprintf(page->out, "%s\n", text_string(&line));
}

static void print_grid(const Page *page, const Grid *grid)
{
    if (grid->columns.count == 0)
        return;
    SCRATCH(arena);
    size_t count = grid->columns.count, *widths = NEW(&arena, size_t, count);
    Cell *titles = NEW(&arena, Cell, count);
    for (size_t i = 0; i < count; i++) {
        titles[i] = (Cell){grid->columns.items[i].title, NULL, DIM};
        widths[i] = display_width(printable(&arena, titles[i].shown, ""));
    }
    for (size_t i = 0; i < grid->cells.count; i++) {
        SCRATCH(scratch);
        size_t width = display_width(printable(&scratch, grid->cells.items[i].shown, ""));
        widths[i % count] = MAX(widths[i % count], width);
    }
    fit_widths(grid, widths, page->width ? page->width : WIDTH_IN_A_PIPE);
    print_row(grid, page, titles, widths);
    for (size_t i = 0; i < grid->cells.count; i += count)
        print_row(grid, page, grid->cells.items + i, widths);
}

const TableFormat text_format = {
    .name = "text",
    .is_for_people = true,
    .is_monospaced = true,
    .has_notes = true,
    .heading = print_heading,
    .note = print_note,
    .blank_line = print_blank_line,
    .grid = print_grid,
    .overview = overview_print_text,
    .report_region = report_page_print,
    .report_growth = report_page_growth,
    .comparison = changes_print,
    .history = history_print,
};
