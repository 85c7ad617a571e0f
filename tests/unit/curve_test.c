/* The order that is fitted to made-up counts, at seeded sizes. */
#include <math.h>

#include "analysis/curve.h"
#include "unit.h"

enum { ROUNDS = 20000 };

static double between(uint64_t *seed, double low, double high)
{
    return low * pow(high / low, draw(seed, 1 << 20) / (double)(1 << 20));
}

/* Four to seven sizes from 200 up, which span at least eightfold. */
static Ladder draw_ladder(uint64_t *seed, bool doubles)
{
    int64_t sizes[7] = {llround(between(seed, 200, 5000))};
    size_t count = MIN_SIZES + draw(seed, 4);
    do
        for (size_t i = 1; i < count; i++)
            sizes[i] = llround((double)sizes[i - 1] * (doubles ? 2 : between(seed, 1.1, 5)));
    while (sizes[count - 1] < MIN_RANGE * sizes[0]);
    return ladder_of(sizes, count);
}

TEST(a_smooth_curve_gets_its_order_beside_any_constant)
{
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        Ladder ladder = draw_ladder(&seed, true);
        GrowthOrder order = (GrowthOrder)(round % GROWS_FASTER);
        double factor = between(&seed, 20, 200), constant = between(&seed, 1, 1e7), counts[MAX_FITTED_SIZES];
        for (size_t i = 0; i < ladder.count; i++)
            counts[i] = rint(constant + factor * (order == GROWS_LOG_N ? 1000 : 1) * order_at(order, ladder.sizes[i]));
        Fit fit = fit_curve(&ladder, counts);
        assert_in_range(order, fit.least, fit.most);
        assert_true(order == GROWS_N_LOG_N || fit.least == fit.most);
    }
}

TEST(a_square_is_found_beside_a_larger_linear_term_at_any_sizes)
{
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        Ladder ladder = draw_ladder(&seed, round % 2);
        double largest = ladder.sizes[ladder.count - 1], counts[MAX_FITTED_SIZES];
        for (size_t i = 0; i < ladder.count; i++)
            counts[i] = 12345 + ladder.sizes[i] * (19 * largest + ladder.sizes[i]);
        assert_int_equal(fit_curve(&ladder, counts).least, GROWS_SQUARE);
    }
}

TEST(a_power_between_two_orders_exceeds_the_lower)
{
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        Ladder ladder = draw_ladder(&seed, true);
        double counts[MAX_FITTED_SIZES];
        for (size_t i = 0; i < ladder.count; i++)
            counts[i] = 10 * pow(ladder.sizes[i], 1.5);
        Fit fit = fit_curve(&ladder, counts);
        assert_true(fit.least == GROWS_SQUARE && fit.is_between && fabs(fit.exponent - 1.5) < 0.01);
    }
}

/* How many of the fills of a container that grows by that factor are taken for more than linear. */
static int false_alarms(double factor, bool doubles)
{
    uint64_t seed = 4;
    int alarms = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Ladder ladder = draw_ladder(&seed, doubles);
        double first = between(&seed, 1, 64), each = round % 3 ? between(&seed, 0.1, 100) : 0, counts[MAX_FITTED_SIZES];
        ladder.has_resizing = true;
        for (size_t i = 0; i < ladder.count; i++) {
            double capacity = first * pow(factor, ceil(log(ladder.sizes[i] / first) / log(factor)));
            counts[i] = rint(each * ladder.sizes[i] + 8 * (capacity - first));
        }
        alarms += fit_curve(&ladder, counts).least > GROWS_N;
    }
    print_message("growing by %g, at %s sizes: %d false alarms in %d\n", factor, doubles ? "doubling" : "random",
                  alarms, ROUNDS);
    return alarms;
}

TEST(the_steps_of_a_growing_container_are_not_taken_for_an_order)
{
    static const double factors[] = {1.125, 1.5, 2, 4};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        assert_int_equal(false_alarms(factors[i], true), 0);
        assert_in_range(false_alarms(factors[i], false), 0, ROUNDS / 1000);
    }
}

TEST(orders_are_read_as_people_write_them)
{
    static const char *const spellings[] = {"O(1)", "LOG N", "O(n)", "n*log(n)", "n²", "n**3"};
    GrowthOrder order;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_true(parse_growth_order(spellings[i], &order));
        assert_int_equal(order, i);
    }
    assert_false(parse_growth_order("2^n", &order));
    assert_false(parse_growth_order("", &order));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smooth_curve_gets_its_order_beside_any_constant),
        cmocka_unit_test(a_square_is_found_beside_a_larger_linear_term_at_any_sizes),
        cmocka_unit_test(a_power_between_two_orders_exceeds_the_lower),
        cmocka_unit_test(the_steps_of_a_growing_container_are_not_taken_for_an_order),
        cmocka_unit_test(orders_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
