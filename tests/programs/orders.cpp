// Writes, parses and sums orders with nlohmann-json. The argument is how many.
#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

using nlohmann::json;

static json make_order(int number)
{
    json lines = json::array();
    for (int i = 0; i <= number % 4; i++)
        lines.push_back({{"item", "part \"" + std::to_string(number * 7 + i) + "\""}, {"price", number % 97 + 0.25}});
    return {{"id", number}, {"lines", lines}, {"paid", number % 3 == 0}};
}

static double price_of(const json &order)
{
    double sum = 0;
    for (const json &line : order["lines"])
        sum += line["price"].get<double>();
    return sum;
}

__attribute__((noinline)) double settle(const std::string &text)
{
    std::vector<double> prices;
    for (const json &order : json::parse(text))
        prices.push_back(price_of(order));
    std::sort(prices.begin(), prices.end(), [](double a, double b) { return a > b; });
    return prices.front();
}

int main(int count, char **words)
try {
    json orders = json::array();
    for (int i = 0; i < (count > 1 ? std::atoi(words[1]) : 200); i++)
        orders.push_back(make_order(i));
    std::printf("%g\n", settle(orders.dump()));
} catch (...) {
    return 1;
}
