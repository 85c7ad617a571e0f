#include "render/grid.h"

#include "base/json.h"
#include "base/unicode.h"
#include "render/escape.h"
#include "render/shorten.h"

enum { GAP = 2, NARROWEST_NAME = 16 };

const char *styled(Arena *arena, const Page *page, const char *color, const char *text)
{
    text = printable(arena, text, "");
    return page->has_color && color ? format(arena, "\033[%sm%s\033[0m", color, text) : text;
}

void page_heading(const Page *page, const char *text)
{
    SCRATCH(arena);
    if (page->format == FORMAT_MARKDOWN)
        fprintf(page->out, "### %s\n\n", escape_markdown(&arena, text));
    else if (page->format == FORMAT_TEXT)
        fprintf(page->out, "%s\n", styled(&arena, page, BOLD, text));
}

void page_note(const Page *page, const char *text)
{
    SCRATCH(arena);
    if (page->format == FORMAT_MARKDOWN)
        fprintf(page->out, "%s\n\n", escape_markdown(&arena, text));
    else if (page->format == FORMAT_TEXT)
        fprintf(page->out, "%s\n", wrapped(&arena, printable(&arena, text, ""), page->width));
}

void grid_column(Grid *grid, const char *title, ColumnKind kind)
{
    PUSH(grid->arena, grid->columns, (Column){title, kind});
}

void grid_text(Grid *grid, const char *text)
{
    PUSH(grid->arena, grid->cells, (Cell){.shown = text ? text : ""});
}

void grid_count(Grid *grid, int64_t count)
{
    PUSH(grid->arena, grid->cells,
         (Cell){with_commas(grid->arena, count), format(grid->arena, "%lld", (long long)count), NULL});
}

void grid_delta(Grid *grid, int64_t delta)
{
    grid_count(grid, delta);
    Cell *cell = &grid->cells.items[grid->cells.count - 1];
    cell->shown = delta > 0 ? format(grid->arena, "+%s", cell->shown) : cell->shown;
    cell->color = delta == 0 ? NULL : delta > 0 ? RED : GREEN;
}

void grid_percent(Grid *grid, double percent)
{
    PUSH(grid->arena, grid->cells,
         (Cell){format(grid->arena, "%.1f%%", percent), format(grid->arena, "%.4f", percent), NULL});
}

/* The widest column of names gives way first. */
static void fit_widths(const Grid *grid, size_t *widths, size_t room)
{
    size_t total = 0;
    for (size_t i = 0; i < grid->columns.count; i++)
        total += widths[i] + (i ? GAP : 0);
    while (room && total > room) {
        size_t *widest = NULL;
        for (size_t i = 0; i < grid->columns.count; i++)
            if (grid->columns.items[i].kind == COLUMN_NAME && widths[i] > (widest ? *widest : NARROWEST_NAME))
                widest = &widths[i];
        if (!widest)
            return;
        size_t cut = *widest > room ? *widest - room : 1;
        *widest -= cut;
        total -= cut;
    }
}

static void print_text_row(const Grid *grid, const Page *page, const Cell *cells, const size_t *widths)
{
    SCRATCH(arena);
    Text line = {.arena = &arena};
    for (size_t i = 0; i < grid->columns.count; i++) {
        ColumnKind kind = grid->columns.items[i].kind;
        const char *text = printable(&arena, cells[i].shown, "");
        text = kind == COLUMN_NAME ? shortened(&arena, text, widths[i]) : text;
        int padding = (int)(widths[i] - MIN(display_width(text), widths[i]));
        text_printf(&line, "%*s%s%*s", (i ? GAP : 0) + (kind == COLUMN_NUMBER ? padding : 0), "",
                    styled(&arena, page, cells[i].color, text), kind == COLUMN_NUMBER ? 0 : padding, "");
    }
    while (line.length && line.data[line.length - 1] == ' ')
        line.length--;
    fprintf(page->out, "%s\n", text_string(&line));
}

static void print_text(const Grid *grid, const Page *page)
{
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
    fit_widths(grid, widths, page->width);
    print_text_row(grid, page, titles, widths);
    for (size_t i = 0; i < grid->cells.count; i += count)
        print_text_row(grid, page, grid->cells.items + i, widths);
}

static void print_csv(const Grid *grid, FILE *out)
{
    size_t count = grid->columns.count;
    for (size_t i = 0; i < count + grid->cells.count; i++) {
        SCRATCH(arena);
        Cell cell = i < count ? (Cell){.shown = grid->columns.items[i].title} : grid->cells.items[i - count];
        fputs(cell.exact ? cell.exact : escape_csv(&arena, cell.shown), out);
        fputc((i + 1) % count ? ',' : '\n', out);
    }
}

static void print_markdown(const Grid *grid, FILE *out)
{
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

static void print_json(const Grid *grid, FILE *out)
{
    SCRATCH(arena);
    json_t *rows = json_array();
    for (size_t i = 0; i < grid->cells.count; i++) {
        const Column *column = &grid->columns.items[i % grid->columns.count];
        const Cell *cell = &grid->cells.items[i];
        if (column == grid->columns.items)
            json_array_append_new(rows, json_object());
        json_t *value = cell->exact ? json_loads(cell->exact, JSON_DECODE_ANY, NULL)
                        : column->kind == COLUMN_NUMBER && !*cell->shown ? json_null()
                                                                         : json_text(cell->shown);
        json_object_set_new(json_array_get(rows, json_array_size(rows) - 1), as_utf8(&arena, column->title), value);
    }
    json_print(rows, out);
}

void grid_print(const Grid *grid, const Page *page)
{
    if (grid->columns.count == 0)
        return;
    if (page->format == FORMAT_TEXT)
        print_text(grid, page);
    else if (page->format == FORMAT_CSV)
        print_csv(grid, page->out);
    else if (page->format == FORMAT_MARKDOWN)
        print_markdown(grid, page->out);
    else
        print_json(grid, page->out);
}
