/* A stream, and the format that is printed on it. A format is a table of operations, defined in a file of its own
 * and listed in formats.h. Other code calls these, or asks what the format is like; it never asks which one it is. */
#pragma once

#include <stdio.h>

#include "gate/judge.h"
#include "render/tables/grid.h"
#include "render/tables/report.h"
#include "run/history/findings.h"

typedef struct TableFormat TableFormat;

/* As the `top` of a comparison in text: only the verdict, and what led to it. */
enum { BRIEFLY = 0 };

typedef struct {
    FILE *out;
    const TableFormat *format;
    size_t width; /* of the terminal; 0 for no limit */
    bool has_color;
} Page;

struct TableFormat {
    const char *name;
    bool is_for_people;      /* it shows the top few rows, under headings; the others show all, in fixed columns */
    bool is_monospaced;      /* indentation shows, and lines are fitted to the page's width */
    bool has_notes;          /* a report or a comparison has a place for caveats */
    bool reports_warnings;   /* a report holds the run's warnings too */
    bool leads_with_verdict; /* a run's comparison comes first, and takes the place of its overview */

    /* The first three may be NULL. */
    void (*heading)(const Page *page, const char *text);
    void (*note)(const Page *page, const char *text);
    void (*blank_line)(const Page *page);
    void (*grid)(const Page *page, const Grid *grid);

    /* The summary of a run that has just been stored. */
    bool (*overview)(const Page *page, const StoredRun *run, Error *error);
    /* `profrun report`: each region in turn, how the run's families grow, and the end. The last two may be NULL. */
    void (*report_region)(const Page *page, Report *report, const View *view);
    bool (*report_growth)(const Page *page, Report *report, const StoredRun *run, const char *event, Error *error);
    void (*report_end)(const Page *page, Report *report, Strings warnings);
    /* `top` is how many functions to show for each region. */
    void (*comparison)(const Page *page, const Comparison *comparison, size_t top);
    void (*history)(const Page *page, const History *history, size_t top);
};

/* These do nothing in a format that has no such thing. */
void page_heading(const Page *page, const char *text);
void page_note(const Page *page, const char *text);
void page_blank_line(const Page *page);
void page_grid(const Page *page, const Grid *grid);

/* The text, made printable, and in that colour if the page has any. */
const char *styled(Arena *arena, const Page *page, const char *color, const char *text);
