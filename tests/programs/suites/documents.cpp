// Benchmarks of nlohmann-json. Under -O2, nearly all of their own code is inlined from its headers.
#include <benchmark/benchmark.h>

#include <nlohmann/json.hpp>

using nlohmann::json;

static std::string document()
{
    json parts;
    for (int i = 0; i < 50; i++)
        parts.push_back({{"id", i}, {"name", "a part with a long name " + std::to_string(i)}, {"sizes", {i, i / 7.0}}});
    return parts.dump();
}

static void BM_parse(benchmark::State &state)
{
    std::string text = document();
    for ([[maybe_unused]] auto _ : state) {
        json parsed = json::parse(text);
        json copy = parsed;
        benchmark::DoNotOptimize(copy);
    }
}
BENCHMARK(BM_parse);

// The compiler puts the inlined loop of the suite first in this one.
static void BM_count(benchmark::State &state)
{
    for ([[maybe_unused]] auto _ : state)
        benchmark::ClobberMemory();
}
BENCHMARK(BM_count);

BENCHMARK_MAIN();
