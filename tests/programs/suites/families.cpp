// Families of Google Benchmark with known orders, and a benchmark that has no size.
#include <benchmark/benchmark.h>

namespace
{

void count_to(long end)
{
    for (long i = 0; i < end; i++)
        benchmark::DoNotOptimize(i);
}

void Linear(benchmark::State &state)
{
    while (state.KeepRunning())
        count_to(state.range(0));
}

void Square(benchmark::State &state)
{
    while (state.KeepRunning())
        count_to(state.range(0) * state.range(1));
}

void Plain(benchmark::State &state)
{
    while (state.KeepRunning())
        count_to(100);
}

} // namespace

BENCHMARK(Linear)->Range(8, 4096);
BENCHMARK(Square)->Args({32, 32})->Args({64, 64})->Args({128, 128})->Args({256, 256});
BENCHMARK(Plain);
BENCHMARK_MAIN();
