/* The source on the page. Its text is stored once, however many regions show it. All regions share one budget, which
 * goes to the most important lines first, each with a few around it.
 *
 * The page's `files` are [path, whether it is newer than the run, {number: text}]; one that was not found is absent.
 * A region's `sources` are {file, lines, omitted, omittedCost}.
 * A line is [number, self, own, calls, deltas of self or null if they are unknown, deltas of own, its source functions,
 * its real functions], or only [number].
 * A call is [function, name, count or -1 if it is inlined, cost, whether that is an upper bound, whether it is
 * recursive]. */
#pragma once

#include "render/export/html/line_figures.h"

typedef struct {
    const View *view;
    Table lines;              /* of LineFigures */
    Selection functions;      /* of the view's relations */
    Selection real_functions; /* zeroed if the page has no other table of them */
    json_t *json;             /* the region, which gets its `sources` */
} RegionSource;
typedef VECTOR(RegionSource) RegionSources;

/* Returns the page's `files`. */
json_t *page_sources(PageData *page, RegionSources regions);
