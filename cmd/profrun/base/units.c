#include "base/units.h"

#include <math.h>
#include <strings.h>

enum { ROUNDED_FROM = 10000 };

/* Within each unit, the rows with `is_shown` must be in increasing order of size. */
static const struct {
    const char *symbol;
    int64_t size;
    Unit unit;
    bool is_shown;
} multiples[] = {
    {"B", 1, UNIT_BYTES, true},
    {"KiB", INT64_C(1) << 10, UNIT_BYTES, true},
    {"MiB", INT64_C(1) << 20, UNIT_BYTES, true},
    {"GiB", INT64_C(1) << 30, UNIT_BYTES, true},
    {"TiB", INT64_C(1) << 40, UNIT_BYTES, true},
    {"byte", 1, UNIT_BYTES, false},
    {"bytes", 1, UNIT_BYTES, false},
    {"kB", 1000, UNIT_BYTES, false},
    {"MB", 1000000, UNIT_BYTES, false},
    {"GB", 1000000000, UNIT_BYTES, false},
    {"TB", 1000000000000, UNIT_BYTES, false},
    {"ns", 1, UNIT_NANOSECONDS, true},
    {"µs", 1000, UNIT_NANOSECONDS, true},
    {"ms", 1000000, UNIT_NANOSECONDS, true},
    {"s", 1000000000, UNIT_NANOSECONDS, true},
    {"us", 1000, UNIT_NANOSECONDS, false},
    {"\u03bcs", 1000, UNIT_NANOSECONDS, false}, /* Greek mu, which looks like the micro sign */
};

static bool is_rounded(int64_t amount, Unit unit)
{
    return unit != UNIT_NONE && fabs((double)amount) >= ROUNDED_FROM;
}

const char *amount_text(Arena *arena, int64_t amount, Unit unit)
{
    if (unit == UNIT_NONE)
        return with_commas(arena, amount);
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(multiples); i++)
        if (multiples[i].unit == unit && multiples[i].is_shown &&
            (double)multiples[i].size <= (is_rounded(amount, unit) ? fabs((double)amount) : 1))
            chosen = i;
    if (!is_rounded(amount, unit))
        return format(arena, "%s %s", with_commas(arena, amount), multiples[chosen].symbol);
    double value = (double)amount / (double)multiples[chosen].size;
    return format(arena, "%.*f %s", fabs(value) < 10 ? 2 : fabs(value) < 100, value, multiples[chosen].symbol);
}

const char *exact_amount_text(Arena *arena, int64_t amount, Unit unit)
{
    const char *text = amount_text(arena, amount, unit);
    return is_rounded(amount, unit) ? format(arena, "%s (%s %s)", text, with_commas(arena, amount), unit_name(unit))
                                    : text;
}

const char *unit_name(Unit unit)
{
    static const char *const names[] = {"", "bytes", "ns"};
    return names[unit];
}

int64_t unit_parse(const char *symbol, Unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(multiples); i++)
        if (strcasecmp(symbol, multiples[i].symbol) == 0) {
            *unit = multiples[i].unit;
            return multiples[i].size;
        }
    return 0;
}
