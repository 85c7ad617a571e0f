/* Source with the cost of each line. For people, each file is a table of its own; the other formats gather all rows
 * into one. */
#pragma once

#include "render/listing.h"
#include "render/tables/page.h"

typedef struct {
    Page page;
    Strings source_maps;
    double threshold; /* percent, for a whole file */
    uint32_t context;
    Grid rows; /* for CSV and JSON, which are printed once */
    Strings warnings;
} Annotation;

/* `chosen` is as for listing_build. */
void annotate_source(Arena *arena, Annotation *annotation, const View *view, const bool *chosen);
/* Adds a row. `call` is NULL for the line's own cost, and `cost` may be NULL. */
void annotation_add(Annotation *annotation, Grid *grid, const View *view, const char *file, const char *position,
                    const Count *cost, const ListedCall *call, const char *text);
