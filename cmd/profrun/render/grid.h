/* A table that can be printed as text, CSV, Markdown or JSON. Whatever is in its cells stays text. */
#pragma once

#include <stdio.h>

#include "base/text.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN } Format;

typedef struct {
    FILE *out;
    Format format;
    size_t width; /* of the terminal; 0 for no limit */
    bool has_color;
} Page;

#define BOLD "1"
#define DIM "2"
#define RED "31"
#define GREEN "32"
#define YELLOW "33"
/* The text, made printable, and in that colour if the page has any. */
const char *styled(Arena *arena, const Page *page, const char *color, const char *text);
/* A heading, or a paragraph, for text and Markdown. The other formats have neither. */
void page_heading(const Page *page, const char *text);
void page_note(const Page *page, const char *text);

typedef enum { COLUMN_NUMBER, COLUMN_TEXT, COLUMN_NAME /* shortened to fit */ } ColumnKind;

typedef struct {
    const char *title;
    ColumnKind kind;
} Column;

typedef struct {
    const char *shown;
    const char *exact; /* a number, for CSV and JSON; or NULL */
    const char *color;
} Cell;

/* Set `arena`, add the columns, and then add cells row by row. */
typedef struct {
    Arena *arena;
    VECTOR(Column) columns;
    VECTOR(Cell) cells;
} Grid;

void grid_column(Grid *grid, const char *title, ColumnKind kind);
void grid_text(Grid *grid, const char *text);
void grid_count(Grid *grid, int64_t count);
/* With its sign, and red or green. */
void grid_delta(Grid *grid, int64_t delta);
void grid_percent(Grid *grid, double percent);
void grid_print(const Grid *grid, const Page *page);

static inline double percent_of(double part, double whole)
{
    return whole != 0 ? 100 * part / whole : 0;
}

static inline bool is_for_people(const Page *page)
{
    return page->format == FORMAT_TEXT || page->format == FORMAT_MARKDOWN;
}
