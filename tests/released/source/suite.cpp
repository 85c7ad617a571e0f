// The suite behind the stored runs.
#include <benchmark/benchmark.h>

static void spin(benchmark::State &state)
{
    while (state.KeepRunning())
        for (long i = 0; i < state.range(0); i++)
            benchmark::DoNotOptimize(i);
}
// NOLINTNEXTLINE(cert-err58-cpp,clang-analyzer-cplusplus.NewDeleteLeaks)
BENCHMARK(spin)->Arg(100)->Arg(200);

BENCHMARK_MAIN();
