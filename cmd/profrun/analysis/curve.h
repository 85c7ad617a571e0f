/* The order at which one count grows over a few sizes.
 *
 * Four points fit many curves, and a container that doubles makes steps that can look like n log n. So an order is
 * taken as certain only on strong evidence: the counts follow it closely, with any constant and linear term beside it;
 * or they outgrow the order below at every size, and by more than steps could. Weaker evidence makes the next order
 * possible, and fails no limit. tests/unit/curve_test.c measures how often each goes wrong. */
#pragma once

#include "base/text.h"
#include "profile/growth_order.h"

enum { MIN_SIZES = 4, MIN_RANGE = 8, MAX_FITTED_SIZES = 6 };

/* The sizes that are fitted, rising. */
typedef struct {
    size_t count;
    double sizes[MAX_FITTED_SIZES];
    size_t chosen[MAX_FITTED_SIZES]; /* the place of each among all that were measured */
    /* Either may make steps. The sizes are in step with a doubling container if each is a power of two times the first.
     */
    bool is_out_of_step, has_resizing;
    bool is_lopsided; /* some sizes are so close that the slope between them says little */
} Ladder;

typedef struct {
    GrowthOrder least; /* the counts show that no lower limit holds */
    GrowthOrder most;  /* that, or the next if they cannot tell the two apart */
    bool is_between;   /* they grow clearly more slowly than `least`, as n^1.5 does */
    bool is_exact;
    double exponent;
} Fit;

/* `sizes` rise, and there are enough of them. Close ones are left out, and so are small ones if there are many. */
Ladder ladder_of(const int64_t *sizes, size_t count);
/* The order's own curve. */
double order_at(GrowthOrder order, double size);
/* How far chance alone may move a count, as with collisions in a hash table. */
double chance_in(double count);

/* These take a count for each size of the ladder. */
Fit fit_curve(const Ladder *ladder, const double *counts);
/* How much more it rose in the last interval than its first slope foretold. */
double excess_over_line(const Ladder *ladder, const double *counts);
bool flattens_throughout(const Ladder *ladder, const double *counts);

/* "n log n", "n or n log n", or "between n log n and n^2". */
const char *fit_text(Arena *arena, Fit fit);
/* "grows as n log n", or "does not grow". */
const char *fit_verb(Arena *arena, Fit fit);
