/* Parses the numbers of the callgrind format. These functions run for every line, so they are inline. Each detects
 * overflow. */
#pragma once

#include "costs/events.h"

/* Reads an unsigned decimal or hexadecimal number. NULL if there is none, or it overflows. */
static inline const char *scan_number(const char *next, uint64_t *number)
{
    uint64_t value = 0;
    if (next[0] == '0' && (next[1] | 32) == 'x' && hex_digit(next[2]) >= 0) {
        for (next += 2; hex_digit(*next) >= 0; next++) {
            if (value >> 60)
                return NULL;
            value = value << 4 | (uint64_t)hex_digit(*next);
        }
    } else {
        if (!is_digit(*next))
            return NULL;
        for (; is_digit(*next); next++)
            if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, *next - '0', &value))
                return NULL;
    }
    *number = value;
    return next;
}

static inline const char *skip_blanks(const char *next)
{
    while (*next == ' ' || *next == '\t')
        next++;
    return next;
}

/* Reads the rest of a line as up to `count` costs; the missing ones are 0. Returns what is wrong, or NULL. */
static inline const char *scan_costs(const char *next, Count *costs, size_t count)
{
    size_t i = 0;
    for (; *(next = skip_blanks(next)); i++) {
        bool negative = *next == '-';
        uint64_t value = 0;
        const char *end = *next == '.' ? next + 1 : scan_number(next + negative, &value);
        if ((!end && is_digit(next[negative])) || value > INT64_MAX)
            return "a count overflows 64 bits";
        if (!end || (*end && *end != ' ' && *end != '\t'))
            return "a cost is not a whole number";
        if (i == count)
            return "there are more costs than events";
        costs[i] = negative ? -(Count)value : (Count)value;
        next = end;
    }
    for (; i < count; i++)
        costs[i] = 0;
    return NULL;
}
