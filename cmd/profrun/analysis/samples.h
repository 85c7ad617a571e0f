/* One region's costs at each size of a ladder (see curve.h): by piece, by own line and by call.
 *
 * A piece is one line of any source file, even a library's, together with the own line that it belongs to. A piece's
 * count is exact and usually has a single order of growth, whereas an own line mixes all the library code below it. The
 * instructions inside libc's routines are left out, since they vary with alignment and the state of the heap. Instead,
 * the work that each routine was given counts as a piece. */
#pragma once

#include "analysis/curve.h"
#include "analysis/own_lines.h"
#include "costs/metric.h"
#include "costs/routines.h"

typedef struct {
    OwnPlace own;
    Name host; /* the real function that holds it; or a routine's name */
    Name function, file;
    uint64_t line;
    uint64_t is_in_routine; /* only under an engine that does not count their work */
} PieceKey;

typedef struct {
    PieceKey key;
    double counts[MAX_FITTED_SIZES];
    bool is_in_libc;
} Piece;

typedef struct {
    OwnPlace place;
    double counts[MAX_FITTED_SIZES];
} SampledLine;

typedef struct {
    OwnPlace own;
    Name caller, callee; /* a routine has its own name here too */
    uint64_t line;
} SampledCallKey;

typedef struct {
    SampledCallKey key;
    double calls[MAX_FITTED_SIZES], inclusive[MAX_FITTED_SIZES];
    bool is_made_by_libc;
} SampledCall;

typedef struct {
    Arena *arena;
    const Metric *metric;
    const OwnCode *own;
    size_t count; /* of the sizes so far */
    Table pieces, lines, calls;
    double totals[MAX_FITTED_SIZES];
} Samples;

Samples samples_begin(Arena *arena, const Metric *metric, const OwnCode *own);
/* For the ladder's next size. `costs` must have its lines, and need not outlast the call. */
void samples_add(Samples *samples, const Costs *costs, const Routines *routines);
