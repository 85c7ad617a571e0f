/* How a region's cost grows with the size of its input, and which of the user's lines grow fastest.
 *
 * The total would hide a small quadratic term, so each piece (see samples.h) is fitted separately. The region has the
 * order of the fastest piece that contributes enough to matter. A piece in a library is attributed to the own lines
 * whose calls show its growth. */
#pragma once

#include "analysis/samples.h"

typedef struct {
    OwnPlace place;
    Fit fit;
    Name through; /* the library function that the growth comes through; or NULL */
    /* How much the piece that gave the fit rose. If no piece matters, this is 0 and the fit is the whole line's. */
    double weight;
    double counts[MAX_FITTED_SIZES];
    double percent; /* of the region at the largest size */
} GrowingLine;
typedef VECTOR(GrowingLine) GrowingLines;

typedef struct {
    const char *problem; /* why no order fits, and what to change; or NULL */
    Ladder ladder;       /* it has no sizes if nothing could be fitted */
    Fit fit;
    double total;        /* at the largest size */
    GrowingLines lines;  /* those that matter, the fastest first */
    GrowingLines others; /* the lines that do not matter */
} Growth;

Growth growth_of_samples(Arena *arena, Ladder ladder, const Samples *samples);
/* "Ir grows as n^2", or why that is not known. */
const char *growth_text(Arena *arena, const char *event, const Growth *growth);
/* "parser.c:88", or a function's name where there is no line. */
const char *growing_place(Arena *arena, const GrowingLine *line);
/* "parser.c:88 grows as n^2, and is 61% at 8,000  (in parse, through strcat)" */
const char *growing_line_text(Arena *arena, const Growth *growth, const GrowingLine *line);
