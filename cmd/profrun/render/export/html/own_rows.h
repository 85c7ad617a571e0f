/* A region's own lines on the page, with their changes.
 *
 * A line is [file, number, function's name, cost, what it led to, function]. That function is one of the source.
 * A change is [last part of the file, number, function's name, old, new, what it led to, whether the line is gone,
 * the lines that it stands for]. */
#pragma once

#include "render/export/html/page_data.h"

/* Finds a view's own lines for the changes of a diff, which knows them only as an outline does. */
typedef struct {
    Table groups;
} OwnLineFinder;
typedef VECTOR(uint32_t) OwnLineIndexes;

OwnLineFinder own_line_finder(Arena *arena, const View *view);
/* None for a line that is gone; several where a diff cannot tell them apart. */
OwnLineIndexes own_lines_of_change(const OwnLineFinder *finder, const OwnLineChange *change);

/* `functions` says which items of the view's relations the page holds. NULL if the region has no own code. */
json_t *page_own_lines(PageData *page, const View *view, MetricChanges changes, Selection functions);
