/* Amounts that have a unit: sizes and times. They are counted in bytes and nanoseconds, and shown in a suitable
 * multiple, such as MiB or ms. */
#pragma once

#include "base/text.h"

typedef enum { UNIT_NONE, UNIT_BYTES, UNIT_NANOSECONDS } Unit;

/* "1,234,567", "1.18 MiB" or "1.23 ms". Below 10,000, nothing is rounded. */
const char *amount_text(Arena *arena, int64_t amount, Unit unit);
/* Like amount_text, but a rounded amount is followed by the exact one: "1.18 MiB (1,234,567 bytes)". */
const char *exact_amount_text(Arena *arena, int64_t amount, Unit unit);
/* "bytes", "ns", or "" for none. */
const char *unit_name(Unit unit);
/* Reads a symbol such as "MiB" or "ms", in any letter case. Returns how many bytes or nanoseconds it is, or 0. */
int64_t unit_parse(const char *symbol, Unit *unit);
