/* How a cost can grow with the size of its input. */
#pragma once

#include <stdbool.h>

typedef enum {
    GROWS_NOT,
    GROWS_LOG_N,
    GROWS_N,
    GROWS_N_LOG_N,
    GROWS_SQUARE,
    GROWS_CUBE,
    GROWS_FASTER, /* faster than all of the above; a limit cannot name it */
} GrowthOrder;

#define GROWTH_ORDERS "1, log n, n, n log n, n^2 or n^3"

const char *growth_order_name(GrowthOrder order);
/* Takes the usual spellings, such as "O(N*log(N))" and "n²". */
bool parse_growth_order(const char *text, GrowthOrder *order);
