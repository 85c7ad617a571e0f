#include "profile/growth_order.h"

#include "base/text.h"

/* The spellings are in lower case, without spaces, brackets and signs of multiplication. */
static const struct {
    const char *name, *spellings;
} orders[] = {
    [GROWS_NOT] = {"1", "1 constant"},
    [GROWS_LOG_N] = {"log n", "logn lgn log2n logarithmic"},
    [GROWS_N] = {"n", "n linear"},
    [GROWS_N_LOG_N] = {"n log n", "nlogn nlgn nlog2n"},
    [GROWS_SQUARE] = {"n^2", "n^2 n2 nn n² quadratic"},
    [GROWS_CUBE] = {"n^3", "n^3 n3 nnn n³ cubic"},
    [GROWS_FASTER] = {"more than n^3", NULL},
};

const char *growth_order_name(GrowthOrder order)
{
    return orders[order].name;
}

bool parse_growth_order(const char *text, GrowthOrder *order)
{
    static const char *const dropped[] = {"o(", " ", "\t", "\xc2\xa0", "(", ")", "*", "·", "×", "_"};
    SCRATCH(arena);
    text = lower_case(&arena, text);
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        text = replaced(&arena, text, dropped[i], "");
    for (*order = GROWS_NOT; *order < GROWS_FASTER; (*order)++)
        if (strings_contain(split(&arena, orders[*order].spellings, ' '), text))
            return true;
    return false;
}
