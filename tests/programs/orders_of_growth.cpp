// Usage: PROGRAM SIZE [SET_UP]. Each work_ function has a known order, and each fill_ function is linear but for steps.
// With SET_UP, each work_ function first does a large and constant amount of work, some of it with the very same code.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "spin.h"

#define REGION extern "C" __attribute__((noinline))

namespace
{

const long fixed_size = 3000;
std::vector<int> shuffled, sorted, copied;
std::vector<char> text;
volatile long result;

int compare(const void *a, const void *b)
{
    int left = *static_cast<const int *>(a), right = *static_cast<const int *>(b);
    return (left > right) - (left < right);
}

// Open addressing, which doubles when it is three quarters full.
struct Table {
    std::vector<uint32_t> slots = std::vector<uint32_t>(8);
    size_t count = 0;

    void put(uint32_t key)
    {
        size_t i = (key * 2654435761U >> 7U) & (slots.size() - 1);
        while (slots[i] != 0)
            i = (i + 1) & (slots.size() - 1);
        slots[i] = key;
    }

    void add(uint32_t key)
    {
        if (4 * ++count > 3 * slots.size()) {
            std::vector<uint32_t> old(2 * slots.size());
            old.swap(slots);
            for (uint32_t kept : old)
                if (kept != 0)
                    put(kept);
        }
        put(key);
    }
};

template <typename Work> inline void after_set_up(long n, bool sets_up, Work work)
{
    if (sets_up)
        spin(1000000);
    for (volatile int round = sets_up ? 0 : 1; round < 2; round = round + 1)
        work(round != 0 ? n : fixed_size);
}

} // namespace

REGION void work_search(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) {
        for (long i = 0; i < 1000; i++)
            result = std::lower_bound(sorted.begin(), sorted.begin() + n, shuffled[i] % n) - sorted.begin();
    });
}

REGION void work_scan(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) { result = std::count(shuffled.begin(), shuffled.begin() + n, 7); });
}

REGION void work_qsort(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) {
        std::copy_n(shuffled.begin(), n, copied.begin());
        qsort(copied.data(), n, sizeof(int), compare);
    });
}

REGION void work_sort(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) {
        std::copy_n(shuffled.begin(), n, copied.begin());
        std::sort(copied.begin(), copied.begin() + n);
    });
}

REGION void work_map(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) {
        std::map<int, long> map;
        for (long i = 0; i < n; i++)
            map[shuffled[i]] = i;
        result = static_cast<long>(map.size());
    });
}

REGION void work_strcat(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) {
        text[0] = '\0';
        for (long i = 0; i < n; i++)
            strcat(text.data(), i % 2 != 0 ? "a" : "b"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    });
}

REGION void work_product(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) {
        long side = n / 125;
        for (long i = 0; i < side; i++)
            for (long j = 0; j < side; j++) {
                long sum = 0;
                for (long k = 0; k < side; k++)
                    sum += static_cast<long>(shuffled[i * side + k]) * sorted[k * side + j];
                result = sum;
            }
    });
}

// The quadratic line is about 5% at the size 8,000.
REGION void work_slight(long size, bool sets_up)
{
    after_set_up(size, sets_up, [](long n) {
        std::vector<std::string> names;
        for (long i = 0; i < n; i++)
            names.emplace_back(40, static_cast<char>('a' + i % 26));
        for (long i = 0; i < n; i += 50)
            for (long j = 0; j < i; j += 12)
                result = j; // quadratic
    });
}

REGION void fill_vector(long n)
{
    std::vector<long> numbers;
    for (long i = 0; i < n; i++)
        numbers.push_back(i); // NOLINT(performance-inefficient-vector-operation)
    result = numbers.back();
}

REGION void fill_strings(long n)
{
    std::vector<std::string> names;
    for (long i = 0; i < n; i++)
        names.emplace_back("name"); // NOLINT(performance-inefficient-vector-operation)
    result = static_cast<long>(names.size());
}

REGION void fill_unordered(long n)
{
    std::unordered_map<int, long> map;
    for (long i = 0; i < n; i++)
        map[shuffled[i]] = i;
    result = static_cast<long>(map.size());
}

REGION void fill_in_turn(long n)
{
    std::unordered_set<long> set;
    for (long i = 0; i < n; i++)
        set.insert(i);
    result = static_cast<long>(set.size());
}

REGION void fill_table(long n)
{
    Table table;
    for (long i = 0; i < n; i++)
        table.add(shuffled[i] | 1);
    result = static_cast<long>(table.count);
}

REGION void fill_reserved(long n)
{
    Table table;
    size_t capacity = 8;
    while (3 * capacity < 4 * static_cast<size_t>(n))
        capacity *= 2;
    table.slots.resize(capacity);
    for (long i = 0; i < n; i++)
        table.put(shuffled[i] | 1);
    result = table.slots[0];
}

int main(int count, char **words)
{
    long n = strtol(words[1], nullptr, 10);
    std::mt19937 random(n);
    for (long i = 0; i < std::max({n, n * n / 15625, fixed_size}); i++) {
        shuffled.push_back(static_cast<int>(random() >> 1U));
        sorted.push_back(static_cast<int>(i));
    }
    copied.resize(shuffled.size());
    text.resize(shuffled.size() + 1);
    if (getenv("ONLY_FILLS") == nullptr)
        for (auto *work :
             {work_search, work_scan, work_qsort, work_sort, work_map, work_strcat, work_product, work_slight})
            work(n, count > 2);
    for (auto *fill : {fill_vector, fill_strings, fill_unordered, fill_in_turn, fill_table, fill_reserved})
        fill(n);
}
