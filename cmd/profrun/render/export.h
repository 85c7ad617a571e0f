/* The formats of `profrun export`. Each has a file of its own. */
#pragma once

#include <stdio.h>

#include "render/view.h"

typedef struct {
    Arena *arena;
    FILE *out;
    const Run *run;
    VECTOR(View) views;
    Strings source_maps, notes;
    double threshold; /* percent; negative for the format's own */
} Export;

void export_folded(const Export *export);
void export_svg(const Export *export);
void export_speedscope(const Export *export);
void export_dot(const Export *export);
void export_html(const Export *export);
/* These two read only the run's totals. */
void export_bencher(const Export *export);
void export_github(const Export *export);
