/* pauses FIRST GROWTH TOTAL: idle stop's worst case. The region has much code, which each switch makes valgrind
 * translate anew. Instrumentation hardly slows the pauses, so a switch gains nothing. They begin at FIRST units of
 * work, grow by GROWTH percent each, and end when there have been TOTAL units. */
#include <stdio.h>
#include <stdlib.h>

#define TWICE(code) code code
#define TIMES_16(code) TWICE(TWICE(TWICE(TWICE(code))))

static volatile unsigned long state = 1;

__attribute__((noinline)) void region(void) /* NOLINT(readability-function-size) */
{
#ifdef LARGE
    TIMES_16(TIMES_16(TWICE(TWICE(if (state & 1) state += 2;))))
#endif
    state += 2;
}

__attribute__((noinline)) static void pause_for(long units)
{
    unsigned long value = state;
    for (long i = 0; i < units * 1000; i++) {
        TIMES_16(value = ~0UL / (value | 3);)
    }
    state = value | 1;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    long length = strtol(argv[1], NULL, 10), growth = strtol(argv[2], NULL, 10);
    for (long left = strtol(argv[3], NULL, 10); left > 0; left -= length, length += length * growth / 100) {
        region();
        pause_for(length < left ? length : left);
    }
    region();
    printf("%lu\n", state);
    return 0;
}
