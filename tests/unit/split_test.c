/* Plays random programs into contexts as callgrind would, and keeps each region's true total beside them. */
#include "engines/callgrind/splitting/split.h"
#include "format/writer.h"
#include "unit.h"

enum { ROUNDS = 1500, FUNCTIONS = 6, DEEPEST = 9, CHAIN_DEPTH = 50 };

typedef struct {
    Arena arena;
    uint64_t seed;
    Costs costs;
    Splitter splitter;
    unsigned roles[FUNCTIONS];
    int stack[DEEPEST];
    Count total, calls;
} Play;

static Name name_of(int function)
{
    return intern((const char *[]){"main", "a", "b", "c", "d", "e"}[function]);
}

static uint32_t context_at(Play *play, int depth)
{
    Name name = name_of(play->stack[depth]);
    int64_t length = table_get(&play->splitter.chained, &name) ? CHAIN_DEPTH : play->splitter.depth;
    FunctionKey key = {name, intern("x.c"), intern("app"), NULL, 0, NULL};
    Strings chain = {0};
    for (int up = depth - 1; up >= 0; up--) {
        key.recursion |= play->stack[up] == play->stack[depth];
        if ((int64_t)chain.count < length)
            PUSH(&play->arena, chain, name_of(play->stack[up]));
    }
    key.context = chain.count ? intern(join(&play->arena, chain, "'")) : NULL;
    return costs_add_function(&play->costs, &key);
}

static Count call(Play *play, int depth, bool is_armed, bool is_inside, bool is_excluded)
{
    unsigned roles = play->roles[play->stack[depth]];
    is_excluded |= (roles & ROLE_EXCLUDE) != 0;
    bool enters = is_armed && !is_inside && (roles & ROLE_MEMBER);
    Site site = {intern("x.c"), 0, context_at(play, depth), 1, NULL};
    Count cost = 1 + draw(&play->seed, 100);
    costs_add_self(&play->costs, &site, &cost);
    play->calls += enters && !is_excluded;
    play->total += (is_inside || enters) && !is_excluded ? cost : 0;
    for (uint32_t calls = depth + 1 < DEEPEST ? draw(&play->seed, 3) + !depth * 3 : 0; calls > 0; calls--) {
        play->stack[depth + 1] = 1 + (play->stack[depth] + (int)draw(&play->seed, FUNCTIONS - 2)) % (FUNCTIONS - 1);
        Count inner = call(play, depth + 1, is_armed || (roles & ROLE_WITHIN), is_inside || enters, is_excluded);
        costs_add_call(&play->costs, &(CallKey){site, .callee = context_at(play, depth + 1)}, 1, &inner);
        cost += inner;
    }
    return cost;
}

static Name unchanged(Name name)
{
    return name;
}

/* As the planner does: only a lone member goes without a chain. */
static Selector choose_region(Play *play)
{
    Selector selector = {0};
    play->roles[1] = ROLE_MEMBER;
    play->roles[2] = draw(&play->seed, 2) * ROLE_MEMBER;
    play->roles[3] = draw(&play->seed, 2) * ROLE_WITHIN;
    play->roles[4] = draw(&play->seed, 2) * ROLE_EXCLUDE;
    for (int i = 1; i < FUNCTIONS; i++) {
        if (play->roles[i])
            selector_add(&play->arena, &play->splitter, &selector, name_of(i), "app", play->roles[i]);
        if ((play->roles[i] & ~(unsigned)ROLE_WITHIN) && (play->roles[2] | play->roles[3] | play->roles[4]))
            table_add(&play->arena, &play->splitter.chained, &(Name){name_of(i)});
    }
    return selector;
}

TEST(totals_and_calls_are_exact_at_every_depth)
{
    int estimated = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        Play play = {.seed = round, .splitter = splitter_empty()};
        Events events = events_from("Ir");
        costs_init(&play.costs, &events);
        play.splitter.depth = (int64_t[]){0, 1, 2, 4, 12}[round % 5];
        play.splitter.chain_depth = CHAIN_DEPTH;
        play.splitter.rename = unchanged;
        Selector selector = choose_region(&play);
        call(&play, 0, !play.roles[3], false, false);
        FILE *file = fopen("contexts.out", "w");
        costs_write(&play.costs, &(Heading){"", "", .calls = UNKNOWN_CALLS}, file);
        fclose(file);

        SplitRequest request = {.selector = &selector};
        Error error;
        assert_true(split_file(&play.splitter, "contexts.out", &request, 1, &error));
        assert_int_equal(request.tally.costs.totals[0], play.total);
        assert_int_equal(request.tally.calls, play.calls);
        assert_false(request.tally.is_upper_bound);
        assert_true(play.splitter.depth < DEEPEST || request.tally.estimated == 0);
        estimated += request.tally.estimated > 0;
        tally_release(&request.tally);
        costs_release(&play.costs);
        arena_release(&play.arena);
    }
    assert_true(estimated > ROUNDS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(totals_and_calls_are_exact_at_every_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
