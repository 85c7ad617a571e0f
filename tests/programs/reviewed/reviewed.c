/* A program before and, with AFTER, after a change. The tests also move its lines for the second build. */
#include <stdlib.h>

#include "../spin.h"

#ifdef AFTER
enum { LEFT = 5000, RIGHT = 60000, BLOCKS = 300 };
#else
enum { LEFT = 10000, RIGHT = 20000, BLOCKS = 100 };
#endif
enum { FAR = 1 << 18, CACHE_LINE = 64 };

void from_other_file(void);
static volatile char memory[FAR];
static void *volatile block;

KEEP static void helper(void)
{
    for (int i = 0; i < 3000; i++)
        sink += i;
}

KEEP void work(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink += i;
}

KEEP void left(void)
{
    work(LEFT);
    sink++;
}

KEEP void right(void)
{
    work(RIGHT);
    sink++;
}

KEEP void stride(void)
{
    for (int i = 0; i < FAR; i += CACHE_LINE)
        sink += memory[i];
}

static inline __attribute__((always_inline)) void allocate(void)
{
    for (int i = 0; i < BLOCKS; i++) {
        block = malloc(32); /* more often */
        free(block);
    }
}

KEEP void job(void)
{
    left();
    right();
    stride();
    helper();
    from_other_file();
    allocate();
    sink++;
}

KEEP void steady(void)
{
    stride();
    sink++;
}

int main(void)
{
    free(block = malloc(32));
    job();
    steady();
    return 0;
}
