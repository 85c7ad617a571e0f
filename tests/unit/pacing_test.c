/* Plays programs against the pacing of idle stop, on a machine that is made of numbers. */
#include "engines/callgrind/switching/pacing.h"

#include "unit.h"

static const double TRANSLATION = 100e-6, STOP = 8e-3, START_UP = 0.3, PLAIN_BLOCK = 4e-9, STEP = 1e-3;

typedef struct {
    int64_t region_blocks;
    double pause, growth; /* seconds without instrumentation */
    double slowdown;      /* of the pauses, by instrumentation */
    int rounds;
} Program;

typedef struct {
    double paced, always_on, floor;
    int64_t stops;
} Outcome;

static void translate_region(const Program *program, Usage *usage)
{
    usage->seconds += (double)program->region_blocks * TRANSLATION;
    usage->translations += program->region_blocks;
    usage->instrumented_translations += program->region_blocks;
}

/* Returns whether it ends with instrumentation off. */
static bool play_pause(const Program *program, double length, Pacing *pacing, Usage *usage)
{
    pacing_note_pause(pacing, usage);
    double quiet_until = usage->seconds + pacing_quiet_time(pacing);
    while (length > 0 && (usage->seconds < quiet_until || pacing_wait(pacing, usage) > 0)) {
        usage->seconds += STEP;
        length -= STEP / program->slowdown;
    }
    if (length <= 0)
        return false;
    pacing_note_stop(pacing, usage);
    usage->seconds += STOP + length;
    /* Instrumentation slows code by the block, so code that it hardly slows has few. */
    usage->blocks_run += (int64_t)(length / PLAIN_BLOCK * (program->slowdown - 1) / 7);
    return true;
}

static Outcome play(const Program *program)
{
    Pacing pacing = {0};
    Usage usage = {.seconds = START_UP};
    Outcome outcome = {.always_on = START_UP + (double)program->region_blocks * TRANSLATION};
    outcome.floor = outcome.always_on;
    bool is_off = true;
    double length = program->pause;
    for (int round = 0; round <= program->rounds; round++) {
        if (is_off) {
            pacing_note_start(&pacing, &usage);
            translate_region(program, &usage);
        }
        if (round == program->rounds)
            break;
        is_off = play_pause(program, length, &pacing, &usage);
        outcome.always_on += length * program->slowdown + STEP;
        outcome.floor += length;
        length *= program->growth;
    }
    outcome.paced = usage.seconds;
    outcome.stops = pacing.stops;
    return outcome;
}

TEST(no_pattern_of_pauses_costs_much_more_than_staying_on)
{
    uint64_t seed = 12;
    int64_t stops = 0;
    for (int i = 0; i < 300; i++) {
        Program program = {(int64_t)1 << draw(&seed, 15), 1e-3 * (1 << draw(&seed, 9)), 1 + draw(&seed, 4) / 10.0,
                           draw(&seed, 2) ? 1 : 1 + draw(&seed, 8), 1 + (int)draw(&seed, 20)};
        Outcome outcome = play(&program);
        assert_true(outcome.paced <= 1.15 * outcome.always_on);
        stops += outcome.stops;
    }
    assert_true(stops > 300);
}

TEST(long_pauses_run_almost_at_the_floor)
{
    Outcome outcome = play(&(Program){.region_blocks = 500, .pause = 1, .growth = 1, .slowdown = 8, .rounds = 20});
    assert_int_equal(outcome.stops, 20);
    assert_true(outcome.paced <= 1.1 * outcome.floor);
}

TEST(a_region_that_returns_just_after_each_stop_is_left_alone)
{
    Outcome outcome = play(&(Program){.region_blocks = 10, .pause = 7e-3, .growth = 1, .slowdown = 1, .rounds = 1000});
    assert_in_range(outcome.stops, 1, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_pattern_of_pauses_costs_much_more_than_staying_on),
                                       cmocka_unit_test(long_pauses_run_almost_at_the_floor),
                                       cmocka_unit_test(a_region_that_returns_just_after_each_stop_is_left_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
