/* A region's cost by source file and line, with the source itself where it can be found. */
#pragma once

#include "render/view.h"

typedef struct {
    Name callee;
    Count count, cost;
    bool is_inlined, is_recursive, is_upper_bound; /* as in an Edge */
    uint32_t item;                                 /* the callee's, in the view's relations */
    Count *counts;                                 /* `cost` is these in the view's metric */
} ListedCall;

typedef struct {
    uint32_t number; /* 0 for code that has no line */
    Count self;
    Count *counts; /* `self` is these in the view's metric */
    VECTOR(ListedCall) calls;
} ListedLine;

typedef struct {
    Name path;
    Count self;
    Count as_own; /* with the library code under it; 0 if it is not the user's, or the view has no own lines */
    VECTOR(ListedLine) lines; /* in order */
    const char *found_at;     /* NULL if the source was not found */
    bool is_newer;            /* than the run */
    Strings text;
} ListedFile;
typedef VECTOR(ListedFile) Listing;

/* The user's own first, and by falling cost. `chosen` has a flag for each item of the view's relations, or is NULL for
 * all. */
Listing listing_build(Arena *arena, const View *view, const bool *chosen);
/* `source_maps` are OLD=NEW. */
void listing_read_source(Arena *arena, const View *view, Strings source_maps, ListedFile *file);

/* The numbers of the lines to show: those with cost, and a few around each. */
typedef VECTOR(uint32_t) LineNumbers;
LineNumbers listing_shown_lines(Arena *arena, const ListedFile *file, uint32_t context);
/* NULL if the line has no cost and makes no call. */
const ListedLine *listing_line(const ListedFile *file, uint32_t number);
/* With its tabs expanded; "" if there is no such line. */
const char *listing_text(Arena *arena, const ListedFile *file, uint32_t number);
