/* A table of cells, which any format can print. Cells hold users' text as it is, and each format escapes it. */
#pragma once

#include "costs/metric.h"

/* ANSI codes for text styles. */
#define BOLD "1"
#define DIM "2"
#define RED "31"
#define GREEN "32"
#define YELLOW "33"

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
/* Adds several columns of one kind. The titles are separated by commas. */
void grid_columns(Grid *grid, const char *titles, ColumnKind kind);

void grid_text(Grid *grid, const char *text);
void grid_count(Grid *grid, int64_t count);
/* An empty cell for UNKNOWN_CALLS. */
void grid_calls(Grid *grid, int64_t calls);
/* People see it in its unit, and programs as a count. */
void grid_amount(Grid *grid, int64_t amount, Unit unit);
/* With "≤" in front, if it is an upper bound. */
void grid_bounded_amount(Grid *grid, int64_t amount, Unit unit, bool is_upper_bound);
/* With its sign, and red or green. */
void grid_delta(Grid *grid, int64_t delta, Unit unit);
void grid_percent(Grid *grid, double percent);
/* A count or a rate, as the metric is. */
void grid_metric(Grid *grid, const Metric *metric, const Count *counts, size_t events);
