#include "analysis/inferred_stacks.h"
#include "analysis/inlined_stacks.h"
#include "analysis/own_lines.h"
#include "analysis/source.h"
#include "analysis/stacks.h"
#include "analysis/true_stacks.h"
#include "format/load.h"
#include "format/writer.h"
#include "unit.h"

enum { ROUNDS = 300 };

static Name pick(uint64_t *seed)
{
    static const char *const names[] = {
        "main", "(below main)", "f(int, char*)", "<&'a T as U>::go", "???", "(7)", "мир", "a=b: c", "#x", "1"};
    return intern(names[draw(seed, COUNT_OF(names))]);
}

/* The outermost frame is in the function's own file, since the writer would otherwise move the function. */
static const SourceFrame *pick_frame(uint64_t *seed, Name file)
{
    const SourceFrame *frame = NULL;
    for (uint32_t depth = draw(seed, 4); depth > 0; depth--)
        frame = source_frame_intern((SourceFrame){pick(seed), frame ? pick(seed) : file, frame,
                                                  frame ? pick(seed) : NULL, draw(seed, 3), draw(seed, 3)});
    return frame;
}

static void fill(Costs *costs, uint64_t *seed)
{
    Events events = events_from((const char *[]){"Ir", "Ir Dr", "Time_(10ns) b c"}[draw(seed, 3)]);
    costs_init(costs, &events);
    costs->has_addresses = draw(seed, 2);
    costs->stack_depth = 2;
    for (uint32_t i = 1 + draw(seed, 12); i > 0; i--)
        costs_add_function(costs, &(FunctionKey){pick(seed), pick(seed), pick(seed),
                                                 draw(seed, 2) ? intern("g'h") : NULL, draw(seed, 2), NULL});
    for (uint32_t i = draw(seed, 60); i > 0; i--) {
        uint64_t address = costs->has_addresses ? (uint64_t)draw(seed, 5) << 40 : 0;
        uint32_t function = draw(seed, costs->functions.count);
        Site site = {pick(seed), address, function, draw(seed, 5),
                     pick_frame(seed, costs_function(costs, function)->key.file)};
        Count counts[] = {1 + draw(seed, 1000), (Count)draw(seed, 3) << 50, draw(seed, 2)};
        uint32_t kind = draw(seed, 4), is_conditional = draw(seed, 2);
        if (kind == 0)
            costs_add_call(costs, &(CallKey){site, address, draw(seed, costs->functions.count), draw(seed, 9)},
                           draw(seed, 3), counts);
        else if (kind == 1)
            costs_add_jump(costs, &(Jump){{site, pick(seed), address, draw(seed, 9), is_conditional},
                                          1 + draw(seed, 9),
                                          is_conditional ? 20 : 0});
        else
            costs_add_self(costs, &site, counts);
    }
}

static uint32_t renumbered(const Costs *from, const Costs *to, uint32_t function)
{
    return table_find(&to->functions, &costs_function(from, function)->key);
}

/* Every row begins with a Site. */
static void assert_same_rows(const Costs *from, const Table *written, const Costs *to, const Table *read)
{
    assert_int_equal(written->count, read->count);
    EACH_ROW (const char, row, *written) {
        SCRATCH(arena);
        CallKey *key = memcpy(arena_alloc(&arena, written->row_size), row, written->row_size);
        key->site.function = renumbered(from, to, key->site.function);
        if (written == &from->calls)
            key->callee = renumbered(from, to, key->callee);
        const void *found = table_get(read, key);
        assert_non_null(found);
        assert_memory_equal(found, key, written->row_size);
    }
}

TEST(a_model_reads_back_as_it_was_written)
{
    for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
        Costs written = {0}, read = {0};
        Error error;
        fill(&written, &seed);
        FILE *file = fopen("model.out", "w");
        costs_write(&written, &(Heading){"a\nb", "r", .calls = 1}, file);
        fclose(file);
        if (!costs_load("model.out", KEEP_LINES | KEEP_STACKS, &read, &error))
            fail_msg("%s", error.message);
        assert_true(events_equal(&written.events, &read.events));
        assert_memory_equal(written.totals, read.totals, sizeof read.totals);
        assert_same_rows(&written, &written.lines, &read, &read.lines);
        assert_same_rows(&written, &written.calls, &read, &read.calls);
        assert_same_rows(&written, &written.jumps, &read, &read.jumps);
        costs_release(&written);
        costs_release(&read);
    }
}

TEST(inclusive_cost_stays_within_the_total_and_stacks_add_up_to_it)
{
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
        SCRATCH(arena);
        Costs costs = {0};
        fill(&costs, &seed);
        Summary summary = summarise(&arena, &costs, BY_FUNCTION);
        EACH (item, summary.items)
            assert_in_range(item->inclusive[0], item->self[0], costs.totals[0]);
        Stacks stacks = inferred_stacks(&arena, &summary, metrics_for(&arena, &costs.events).items);
        assert_int_equal(stacks.frames.items[0].total, costs.totals[0]);
        stacks = true_stacks(&arena, &costs, metrics_for(&arena, &costs.events).items);
        assert_int_equal(stacks.frames.items[0].total, costs.totals[0]);
        costs_release(&costs);
    }
}

static bool is_short(const void *self, Name function)
{
    (void)self;
    return strlen(function) < 5;
}

TEST(source_functions_own_lines_and_inlined_stacks_add_up_to_the_total)
{
    for (uint64_t round = 0, seed = 3; round < ROUNDS; round++) {
        SCRATCH(arena);
        Costs costs = {0}, source = {0};
        fill(&costs, &seed);
        costs_by_source(&costs, &source);
        assert_memory_equal(source.totals, costs.totals, sizeof costs.totals);
        OwnLines own = own_lines_of(
            &arena, &costs, (OwnOptions){&(OwnCode){.paths.count = 0}, {is_short, NULL}, .trusted = COUNTS_ALL});
        Count sums[MAX_EVENTS] = {0};
        EACH (line, own.lines)
            counts_add(sums, line->cost, costs.events.count);
        assert_memory_equal(sums, costs.totals, sizeof sums);
        Summary summary = summarise(&arena, &costs, BY_FUNCTION);
        const Metric *metric = metrics_for(&arena, &costs.events).items;
        Stacks real = inferred_stacks(&arena, &summary, metric),
               stacks = stacks_with_inlined(&arena, &real, &costs, metric);
        assert_int_equal(stacks.frames.items[0].total, costs.totals[0]);
        costs_release(&costs);
        costs_release(&source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_reads_back_as_it_was_written),
        cmocka_unit_test(source_functions_own_lines_and_inlined_stacks_add_up_to_the_total),
        cmocka_unit_test(inclusive_cost_stays_within_the_total_and_stacks_add_up_to_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
