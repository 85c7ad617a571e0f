/* Fits an order of growth to one count that was measured at a few sizes. A ladder is the list of sizes that are fitted.
 * A step is a jump in the cost per element, as when a container doubles its capacity.
 *
 * Four points fit many curves, and steps can look like n log n. So an order is taken as certain only on strong
 * evidence: either the counts follow it closely, allowing for a constant and a linear term, or they outgrow the next
 * lower order at every size, and by more than steps could explain. Weaker evidence only makes the next order possible,
 * and fails no limit. tests/unit/curve_test.c measures how often each kind of evidence misleads. */
#pragma once

#include "base/text.h"
#include "profile/growth_order.h"

enum { MIN_SIZES = 4, MIN_RANGE = 8, MAX_FITTED_SIZES = 6 };

/* The sizes that are fitted, rising. */
typedef struct {
    size_t count;
    double sizes[MAX_FITTED_SIZES];
    size_t chosen[MAX_FITTED_SIZES]; /* each size's index among all the measured sizes */
    /* Either flag means that the counts may have steps. The sizes are in step with a doubling container if each is the
     * first times a power of two. */
    bool is_out_of_step, has_resizing;
    bool is_lopsided; /* some sizes are so close that the slope between them says little */
} Ladder;

typedef struct {
    GrowthOrder least; /* the counts show that no lower limit holds */
    GrowthOrder most;  /* `least`, or the next order if the counts cannot tell the two apart */
    bool is_between;   /* the counts grow clearly more slowly than `least`, as n^1.5 does */
    bool is_exact;
    double exponent;
} Fit;

/* `sizes` must be in rising order, and at least MIN_SIZES in number. Sizes that are close together are left out, and so
 * are small ones if enough others remain. */
Ladder ladder_of(const int64_t *sizes, size_t count);
/* The value of the order's function at this size, such as size^2. */
double order_at(GrowthOrder order, double size);
/* How far chance alone may move a count, as with collisions in a hash table. */
double chance_in(double count);

/* These take a count for each size of the ladder. */
Fit fit_curve(const Ladder *ladder, const double *counts);
/* How much more the count rose in the last interval than the slope of the first interval predicts. */
double excess_over_line(const Ladder *ladder, const double *counts);
bool flattens_throughout(const Ladder *ladder, const double *counts);

/* "n log n", "n or n log n", or "between n log n and n^2". */
const char *fit_text(Arena *arena, Fit fit);
/* "grows as n log n", or "does not grow". */
const char *fit_verb(Arena *arena, Fit fit);
