/* Source and disassembly, with the cost of each line. */
#pragma once

#include "render/grid.h"
#include "render/listing.h"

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
/* From disassembly.c. Needs addresses in the costs, and objdump. */
void annotate_instructions(Arena *arena, Annotation *annotation, const View *view, uint32_t item);
/* Adds a row. `call` is NULL for the line's own cost, and `cost` may be NULL. */
void annotation_add(Annotation *annotation, Grid *grid, const View *view, const char *file, const char *position,
                    const Count *cost, const ListedCall *call, const char *text);
