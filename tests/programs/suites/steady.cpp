// Benchmarks whose figure is not all of their first iteration.
#include <benchmark/benchmark.h>

#include <chrono>
#include <thread>

#include "work.h"

using Clock = std::chrono::steady_clock;

__attribute__((noinline)) static long build_table()
{
    TURN(500000);
    return 1;
}

static void Static(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        static const long table = build_table();
        TURN(10000 * table);
    }
}
BENCHMARK(Static);
BENCHMARK(Static)->Iterations(2);
BENCHMARK(Static)->Threads(2);

static void Local(benchmark::State &state)
{
    long table = 0;
    while (state.KeepRunning()) {
        table = table ? table : build_table();
        benchmark::DoNotOptimize(table);
        TURN(10000 * table);
    }
}
BENCHMARK(Local);

static void Paused(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        state.PauseTiming();
        set_up();
        state.ResumeTiming();
        TURN(10000);
    }
}
BENCHMARK(Paused);

static void Counted(benchmark::State &state)
{
    long number = 0;
    for ([[maybe_unused]] auto _ : state) {
        benchmark::DoNotOptimize(++number);
        TURN(10000 * number);
    }
}
BENCHMARK(Counted);

static void Batch(benchmark::State &state)
{
    while (state.KeepRunningBatch(1000)) {
        static const long table = build_table();
        TURN(10000 * table);
    }
}
BENCHMARK(Batch);

static void Named(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state)
        std::thread([] { TURN(1000000); }).join();
}
BENCHMARK(Named)->ArgName("threads")->Arg(4);
BENCHMARK(Named)->ArgName("iterations")->Arg(1000);

__attribute__((noinline)) static void read_clock_and_work()
{
    benchmark::DoNotOptimize(Clock::now());
    TURN(10000);
    benchmark::DoNotOptimize(Clock::now());
}

static void Manual(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        std::chrono::duration<double> sum{};
        for (long window = 0; window < state.range(0); window++) {
            read_clock_and_work();
            auto start = Clock::now();
            TURN(10000);
            read_clock_and_work();
            sum += Clock::now() - start;
            set_up();
        }
        state.SetIterationTime(sum.count());
    }
}
BENCHMARK(Manual)->Arg(1)->Arg(3)->UseManualTime();

static void Unclocked(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        TURN(10000);
        state.SetIterationTime(1);
    }
}
BENCHMARK(Unclocked)->UseManualTime();

BENCHMARK_MAIN();
