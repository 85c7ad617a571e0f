/* Sizes and times as text, and the interval of a median. */
#include <math.h>

#include "base/units.h"
#include "costs/interval.h"
#include "profile/values.h"
#include "unit.h"

TEST(what_is_shown_reads_back_within_its_last_digit)
{
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        SCRATCH(arena);
        Unit unit = round % 2 ? UNIT_BYTES : UNIT_NANOSECONDS, read_unit = UNIT_NONE;
        int64_t amount = (int64_t)draw(&seed, 1 << 20) << 24 >> draw(&seed, 44);
        long double read;
        assert_true(parse_amount_with_unit(amount_text(&arena, amount, unit), &read, &read_unit));
        assert_int_equal(read_unit, unit);
        assert_true(fabsl(read - amount) <= (amount < 10000 ? 0 : 0.0051L * amount));
    }
}

TEST(intervals_have_the_ranks_of_the_binomial_distribution)
{
    /* Runs, and the rank of the lower end: for 9, 12 and 13 the confidence interval's, and for 101 the quartile's. */
    static const Count known[][2] = {{1, 1}, {2, 1}, {5, 1}, {8, 1}, {9, 2}, {12, 3}, {13, 3}, {101, 26}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        Count samples[101], runs = known[i][0];
        for (Count run = 0; run < runs; run++)
            samples[run] = runs - run;
        Interval interval = interval_of(samples, (size_t)runs);
        assert_int_equal(interval.low, known[i][1]);
        assert_int_equal(interval.median, (runs + 1) / 2);
        assert_int_equal(interval.high, runs + 1 - known[i][1]);
    }
}

/* A time of about `typical`, which now and then is far longer. */
static Interval measure(uint64_t *seed, size_t runs, Count typical)
{
    Count samples[40];
    for (size_t i = 0; i < runs; i++)
        samples[i] = typical + draw(seed, 3000) + (draw(seed, 20) ? 0 : draw(seed, 100000));
    return interval_of(samples, runs);
}

TEST(the_same_program_is_nearly_always_within_noise_and_a_slower_one_seldom)
{
    enum { ROUNDS = 2000 };
    uint64_t seed = 1;
    for (size_t runs = ENOUGH_RUNS; runs <= 40; runs++) {
        int false_changes = 0, missed_changes = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Interval old = measure(&seed, runs, 100000);
            false_changes += !intervals_overlap(old, measure(&seed, runs, 100000));
            missed_changes += intervals_overlap(old, measure(&seed, runs, 110000));
        }
        assert_in_range(false_changes, 0, ROUNDS / 50);
        assert_in_range(missed_changes, 0, runs < 9 ? ROUNDS / 2 : ROUNDS / 8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_shown_reads_back_within_its_last_digit),
        cmocka_unit_test(intervals_have_the_ranks_of_the_binomial_distribution),
        cmocka_unit_test(the_same_program_is_nearly_always_within_noise_and_a_slower_one_seldom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
