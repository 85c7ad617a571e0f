#include <benchmark/benchmark.h>

#include <map>
#include <string>

#include "work.h"

static void BM_steady(benchmark::State &state)
{
    set_up();
    while (state.KeepRunning())
        TURN(state.range(0));
    set_up();
}

#ifdef MORE
BENCHMARK(BM_steady)->Name("BM_added")->DenseRange(1, 7);
#endif

static void BM_grows(benchmark::State &state)
{
    set_up();
    for ([[maybe_unused]] auto _ : state)
        TURN(10000 + 100 * RISE); /* grows */
}

static void BM_pauses(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        TURN(10000);
        state.PauseTiming();
        set_up();
        state.ResumeTiming();
        TURN(10000);
    }
}

static void BM_allocates(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        std::map<int, std::string> words;
        for (int i = 0; i < 1000; i++)
            words[i].assign(20 + i % 50, 'x');
    }
}

struct Prepared : benchmark::Fixture {
    void SetUp(benchmark::State &) override
    {
        set_up();
    }
    void TearDown(benchmark::State &) override
    {
        set_up();
    }
};

BENCHMARK_F(Prepared, fixture)(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state)
        TURN(10000);
}

static void BM_fails(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state)
        if (getenv("FAIL")) {
            state.SkipWithError("it went wrong");
            break;
        }
}

#ifdef MORE
BENCHMARK(BM_allocates);
#endif
BENCHMARK(BM_steady)->Arg(10000)->Arg(100000);
BENCHMARK(BM_grows);
BENCHMARK(BM_pauses)->Iterations(3);
#ifndef MORE
BENCHMARK(BM_allocates);
#endif
BENCHMARK(BM_fails);
#ifdef ODD
BENCHMARK(BM_steady)->Name("-odd <a|b> (c*)+[d]? $\\é")->Arg(20000);
BENCHMARK(BM_steady)->Name("twice")->Arg(10000);
BENCHMARK(BM_pauses)->Name("twice/10000");
BENCHMARK(BM_steady)->Name("timed")->Arg(10000)->MinTime(0.01);
BENCHMARK(BM_steady)->Name("repeated")->Arg(10000)->Repetitions(3);
BENCHMARK(BM_steady)->Name("next")->Arg(10000);
BENCHMARK(BM_steady)->Name("threaded")->Arg(10000)->Threads(3);
#endif

BENCHMARK_MAIN();
