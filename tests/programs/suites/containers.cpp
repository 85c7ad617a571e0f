/* 24 benchmarks whose cost is mostly in templates and libraries, as real ones' is. */
#include <benchmark/benchmark.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

static std::vector<int> input(const benchmark::State &state)
{
    std::vector<int> numbers(state.range(0));
    unsigned seed = 1;
    for (int &number : numbers)
        number = (int)((seed = seed * 1664525 + 1013904223) >> 8);
    return numbers;
}

#define CASE(name, type, expression) \
    static void name(benchmark::State &state) \
    { \
        std::vector<int> all = input(state); \
        for ([[maybe_unused]] auto _ : state) { \
            type numbers; \
            for (int number : all) \
                (expression); \
            benchmark::DoNotOptimize(numbers); \
        } \
    } \
    BENCHMARK(name)->Arg(10)->Arg(30)->Arg(100)->Arg(300)

using Names = std::map<int, std::string>;
using Counts = std::unordered_map<int, size_t>;

CASE(BM_sort, std::vector<int>, (numbers.push_back(number), std::sort(numbers.begin(), numbers.end())));
CASE(BM_map, Names, numbers[number] = std::to_string(number));
CASE(BM_hash, Counts, numbers[number]++);
CASE(BM_stream, std::ostringstream, numbers << number << ' ' << number * 0.5);
CASE(BM_set, std::set<int>, numbers.insert(number));
CASE(BM_append, std::string, numbers += (char)number);

BENCHMARK_MAIN();
