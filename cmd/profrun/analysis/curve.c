#include "analysis/curve.h"

#include <math.h>

/* Two sizes whose ratio is below WIDE_APART say little about the order. Below SMALL_SIZE, code often takes another
 * path. */
static const double WIDE_APART = 1.7, SMALL_SIZE = 100;
/* A container that doubles can change the cost of an element by up to about this factor. */
static const double STEP = 2.5;
/* If a hash table is not equally full at each size, its collisions can differ by about this factor. */
static const double FULLER_TABLE = 6;
/* Figures agree if the largest is within this factor of the smallest. */
static const double EXACTLY = 1.0001, NEARLY = 1.02, CLOSELY = 1.06, FAIRLY = 1.3, ROUGHLY = 2;
/* An exponent below this is no growth. */
static const double SLIGHT = 0.15;

/* Chooses the smallest size, the largest, and the two that divide that range most evenly on a logarithmic scale. */
static Ladder spread_evenly(const int64_t *sizes, size_t count)
{
    Ladder ladder = {MIN_SIZES, .chosen[MIN_SIZES - 1] = count - 1};
    for (size_t k = 1; k < MIN_SIZES - 1; k++) {
        double ideal = (double)sizes[0] * pow((double)sizes[count - 1] / (double)sizes[0], (double)k / (MIN_SIZES - 1));
        size_t i = ladder.chosen[k - 1] + 1;
        while (i + MIN_SIZES - k < count && (double)sizes[i] * (double)sizes[i + 1] < ideal * ideal)
            i++;
        ladder.chosen[k] = i;
    }
    return ladder;
}

Ladder ladder_of(const int64_t *sizes, size_t count)
{
    size_t falling[MAX_FITTED_SIZES] = {count - 1}, taken = 1;
    bool is_enough = false;
    for (size_t i = count - 1; i-- > 0 && taken < MAX_FITTED_SIZES;)
        if ((double)sizes[i] * WIDE_APART <= (double)sizes[falling[taken - 1]] &&
            (!is_enough || (double)sizes[i] >= SMALL_SIZE)) {
            falling[taken++] = i;
            is_enough = taken >= MIN_SIZES && sizes[count - 1] / MIN_RANGE >= sizes[i];
        }
    Ladder ladder = is_enough ? (Ladder){.count = taken} : spread_evenly(sizes, count);
    ladder.is_lopsided = !is_enough;
    for (size_t i = 0; i < ladder.count; i++) {
        ladder.chosen[i] = is_enough ? falling[taken - 1 - i] : ladder.chosen[i];
        ladder.sizes[i] = (double)sizes[ladder.chosen[i]];
        ladder.is_out_of_step |= fabs(remainder(log2(ladder.sizes[i] / ladder.sizes[0]), 1)) > 0.01;
    }
    return ladder;
}

double order_at(GrowthOrder order, double size)
{
    static const double powers[] = {0, 0, 1, 1, 2, 3, 4};
    return pow(size, powers[order]) * (order == GROWS_LOG_N || order == GROWS_N_LOG_N ? log2(size + 1) : 1);
}

double chance_in(double count)
{
    return 8 * sqrt(fabs(count));
}

typedef struct {
    size_t count;
    double of[MAX_FITTED_SIZES];
} Figures;

static double last_of(Figures figures)
{
    return figures.of[figures.count - 1];
}

static Figures figures_of(const Ladder *ladder, const double *counts)
{
    Figures figures = {.count = ladder->count};
    memcpy(figures.of, counts, ladder->count * sizeof *counts);
    return figures;
}

static Figures curve_of(const Ladder *ladder, GrowthOrder order)
{
    Figures curve = {.count = ladder->count};
    for (size_t i = 0; i < curve.count; i++)
        curve.of[i] = order_at(order, ladder->sizes[i]);
    return curve;
}

static Figures differences(Figures figures)
{
    for (size_t i = 0; i + 1 < figures.count; i++)
        figures.of[i] = figures.of[i + 1] - figures.of[i];
    figures.count--;
    return figures;
}

static Figures divided(Figures a, Figures b)
{
    for (size_t i = 0; i < a.count; i++)
        a.of[i] /= b.of[i];
    return a;
}

static Figures logarithms(Figures figures)
{
    for (size_t i = 0; i < figures.count; i++)
        figures.of[i] = log(figures.of[i]);
    return figures;
}

/* The slope of the counts against the order's function, in each interval. A constant term cancels out. */
static Figures slopes(const Ladder *ladder, Figures counts, GrowthOrder order)
{
    return divided(differences(counts), differences(curve_of(ladder, order)));
}

/* False if any figure is NaN. */
static bool all_reach(Figures figures, double lowest)
{
    for (size_t i = 0; i < figures.count; i++)
        if (!(figures.of[i] >= lowest))
            return false;
    return true;
}

static bool agree(Figures figures, double factor)
{
    double highest = 0;
    for (size_t i = 0; i < figures.count; i++)
        highest = fmax(highest, figures.of[i]);
    return highest > 0 && isfinite(highest) && all_reach(figures, highest / factor);
}

double excess_over_line(const Ladder *ladder, const double *counts)
{
    Figures slope = slopes(ladder, figures_of(ladder, counts), GROWS_N);
    return (last_of(slope) - slope.of[0]) * last_of(differences(curve_of(ladder, GROWS_N)));
}

bool flattens_throughout(const Ladder *ladder, const double *counts)
{
    Figures bends = differences(slopes(ladder, figures_of(ladder, counts), GROWS_N));
    for (size_t i = 0; i < bends.count; i++)
        if (bends.of[i] >= 0)
            return false;
    return true;
}

/* Steps can imitate n log n by chance. So the likelier steps are, the more closely the estimates of its coefficient
 * must agree. */
static double tolerance_for_n_log_n(const Ladder *ladder)
{
    bool has_many = ladder->count > MIN_SIZES;
    if (ladder->is_out_of_step && ladder->has_resizing)
        return has_many ? CLOSELY : 1;
    if (ladder->is_out_of_step || ladder->has_resizing)
        return has_many ? FAIRLY : CLOSELY;
    return has_many ? ROUGHLY : FAIRLY * FAIRLY;
}

/* Whether the counts are a + b·n + c·order, for an order above n. Each change of slope gives an estimate of c. */
static bool bends_as(const Ladder *ladder, Figures counts, GrowthOrder order, Fit *fit)
{
    Figures slope = slopes(ladder, counts, GROWS_N), ideal = slopes(ladder, curve_of(ladder, order), GROWS_N),
            weights = divided(differences(slope), differences(ideal));
    /* The share of the first slope that comes from c·order. If it is above 1, b is negative. */
    double share = weights.of[0] * ideal.of[0] / slope.of[0];
    bool is_logarithmic = order == GROWS_N_LOG_N;
    *fit = (Fit){order, order, .is_exact = agree(weights, EXACTLY)};
    if (!(share > 0 && share < (is_logarithmic ? 1.5 : 1.1)) ||
        excess_over_line(ladder, counts.of) < chance_in(last_of(counts)) / (fit->is_exact ? 2 : 1))
        return false;
    if (ladder->is_lopsided)
        return fit->is_exact && !is_logarithmic;
    if (is_logarithmic)
        return share > 0.7 ? agree(weights, tolerance_for_n_log_n(ladder)) : fit->is_exact && !ladder->is_out_of_step;
    /* The counts are pure if they follow the order alone, with no significant linear term. */
    bool is_pure = agree(slopes(ladder, counts, order), ladder->is_out_of_step ? CLOSELY : FAIRLY);
    return fit->is_exact || is_pure;
}

/* Whether the counts are a + b·order, for log n or n. */
static bool runs_as(const Ladder *ladder, Figures counts, GrowthOrder order, Fit *fit)
{
    Figures slope = slopes(ladder, counts, order);
    bool is_beyond_chance = last_of(counts) - counts.of[0] > chance_in(last_of(counts));
    *fit = (Fit){order, order, .is_exact = agree(slope, NEARLY)};
    return fit->is_exact || (is_beyond_chance && agree(slope, FAIRLY));
}

/* Whether the slope itself outgrows the order, evenly and far, so that no constant can hide that. */
static bool steepens(const Ladder *ladder, Figures counts, GrowthOrder order)
{
    enum { BEYOND_ANY_STEPS = 10 };
    Figures slope = slopes(ladder, counts, order), ideal = slopes(ladder, curve_of(ladder, GROWS_SQUARE), GROWS_N),
            exponents = divided(differences(logarithms(slope)), differences(logarithms(ideal)));
    return !ladder->is_lopsided && !(ladder->is_out_of_step && ladder->has_resizing) &&
           last_of(slope) / slope.of[0] > (ladder->is_out_of_step ? BEYOND_ANY_STEPS : STEP) &&
           all_reach(exponents, 2 * SLIGHT) && agree(exponents, FAIRLY * FAIRLY) &&
           counts.of[1] - counts.of[0] > chance_in(counts.of[1]) / 4;
}

/* Whether count / order rises from every size to the next, either by more than steps could explain or too evenly for
 * steps to be the cause. */
static bool outgrows(const Ladder *ladder, Figures counts, GrowthOrder order)
{
    Figures each = divided(counts, curve_of(ladder, order)),
            strides = differences(logarithms(curve_of(ladder, GROWS_N))),
            exponents = divided(differences(logarithms(each)), strides);
    double ratio = last_of(each) / each.of[0];
    if (!(last_of(counts) * (1 - 1 / ratio) > chance_in(last_of(counts))))
        return false;
    if (ratio > 1.5 && all_reach(exponents, SLIGHT) && agree(exponents, sqrt(FAIRLY)))
        return true;
    /* Counts with steps may stay level between two sizes, and still clearly outgrow a constant or log n. */
    if (order < GROWS_N)
        return ratio > STEP && all_reach(differences(counts), 0) &&
               (counts.of[counts.count - 2] > counts.of[0] || agree(divided(counts, curve_of(ladder, GROWS_N)), STEP));
    /* Linear work that only begins at some size also makes count / n rise, but its slope stays constant. */
    Figures slope = slopes(ladder, counts, order), steepening = differences(logarithms(slope));
    Figures of_element = divided(counts, curve_of(ladder, GROWS_N));
    if (ladder->is_out_of_step && last_of(of_element) / of_element.of[0] < FULLER_TABLE)
        return false;
    return ratio > STEP && all_reach(exponents, 2 * SLIGHT) && all_reach(divided(steepening, strides), 2 * SLIGHT);
}

/* Whether there is some sign of the next order. */
static bool leans_upward(const Ladder *ladder, Figures counts, GrowthOrder order)
{
    if (order == GROWS_NOT)
        return last_of(counts) > 1.05 * counts.of[0] || all_reach(differences(counts), 0);
    Figures each = divided(counts, curve_of(ladder, order)), next = curve_of(ladder, order + 1),
            ideal = divided(next, curve_of(ladder, order)), slope = slopes(ladder, counts, order);
    double sign = pow(last_of(ideal) / ideal.of[0], 1.0 / 3), steepening = last_of(slope) / slope.of[0];
    bool rises = last_of(each) / each.of[0] > sign && all_reach(differences(logarithms(each)), log(0.95));
    bool is_steady = all_reach(differences(slope), 0) || agree(slope, FAIRLY * FAIRLY);
    return steepening > NEARLY && (rises || (steepening > sign && is_steady));
}

/* Finds by bisection the p for which a + b·n^p matches the rises in the first and the last interval. */
static double exponent_beside_constant(const Ladder *ladder, Figures counts)
{
    const double *sizes = ladder->sizes, *top = sizes + ladder->count - 2;
    Figures rises = differences(counts);
    double low = 0, high = 16;
    while (high - low > 1e-6) {
        double p = (low + high) / 2;
        *((pow(top[1], p) - pow(top[0], p)) * rises.of[0] < (pow(sizes[1], p) - pow(sizes[0], p)) * last_of(rises)
              ? &low
              : &high) = p;
    }
    return low;
}

static double plain_exponent(const Ladder *ladder, Figures counts)
{
    size_t first = 0, last = counts.count - 1;
    while (first < last - 1 && counts.of[first] <= 0)
        first++;
    return log(fmax(counts.of[last], 1) / fmax(counts.of[first], 1)) / log(ladder->sizes[last] / ladder->sizes[first]);
}

static Fit fit_rising(const Ladder *ladder, Figures counts)
{
    Fit fit;
    for (GrowthOrder order = GROWS_CUBE; order > GROWS_N; order--)
        if (bends_as(ladder, counts, order, &fit)) {
            fit.exponent = exponent_beside_constant(ladder, counts);
            return fit;
        }
    fit = (Fit){.least = GROWS_FASTER, .exponent = plain_exponent(ladder, counts)};
    while (fit.least > GROWS_NOT && !outgrows(ladder, counts, fit.least - 1) &&
           !steepens(ladder, counts, fit.least - 1))
        fit.least--;
    if (fit.least > GROWS_NOT && !outgrows(ladder, counts, fit.least - 1))
        fit.exponent = exponent_beside_constant(ladder, counts);
    Fit smooth;
    if (fit.least <= GROWS_N && runs_as(ladder, counts, GROWS_N, &smooth)) {
        fit = smooth;
        fit.exponent = exponent_beside_constant(ladder, counts);
    } else if (fit.least <= GROWS_LOG_N && runs_as(ladder, counts, GROWS_LOG_N, &smooth)) {
        fit.least = GROWS_LOG_N;
        fit.is_exact = smooth.is_exact;
    } else if (fit.least == GROWS_N || (fit.least >= GROWS_SQUARE && fit.least < GROWS_FASTER)) {
        Figures ideal = curve_of(ladder, fit.least),
                exponents = divided(differences(logarithms(counts)), differences(logarithms(ideal)));
        fit.is_between = fit.exponent < plain_exponent(ladder, ideal) - 2 * SLIGHT && agree(exponents, FAIRLY);
    }
    fit.most = fit.least + (fit.least < GROWS_CUBE && !fit.is_between && leans_upward(ladder, counts, fit.least));
    return fit;
}

Fit fit_curve(const Ladder *ladder, const double *counts)
{
    return counts[ladder->count - 1] > counts[0] ? fit_rising(ladder, figures_of(ladder, counts)) : (Fit){0};
}

const char *fit_text(Arena *arena, Fit fit)
{
    const char *name = growth_order_name(fit.least);
    if (fit.is_between)
        return format(arena, "between %s and %s", growth_order_name(fit.least - 1), name);
    return fit.most > fit.least ? format(arena, "%s or %s", name, growth_order_name(fit.most)) : name;
}

const char *fit_verb(Arena *arena, Fit fit)
{
    return fit.most == GROWS_NOT ? "does not grow"
                                 : format(arena, "grows %s%s", fit.is_between ? "" : "as ", fit_text(arena, fit));
}
