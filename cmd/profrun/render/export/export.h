/* A whole run, with every region loaded, and the formats that `profrun export` writes it in. Each is defined in a
 * file of its own, and listed in exporters.h. */
#pragma once

#include <stdio.h>

#include "gate/judge.h"
#include "render/view.h"

typedef struct {
    Arena *arena;
    FILE *out;
    const StoredRun *run;
    VECTOR(View) views;
    const Comparison *comparison; /* whose new side is `run`; or NULL */
    Grouping grouping;            /* as --by gives it; BY_SOURCE without */
    Strings source_maps;
    double threshold; /* percent; negative for the format's own */
} Export;

typedef struct {
    const char *name;
    unsigned keep;            /* what its views must hold, as for costs_load */
    bool shows_inlined;       /* as frames, unless --by function is given */
    bool shows_all_rows;      /* its reader chooses among functions, source functions and own lines */
    bool shows_caveats;       /* of the regions; otherwise they go to standard error */
    bool is_silent_on_stacks; /* it has stacks, and no place to say that they are inferred */
    bool shows_changes;       /* so `profrun diff` takes it too */
    void (*write)(const Export *export);
} ExportFormat;
