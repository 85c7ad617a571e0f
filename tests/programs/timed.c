/* A region of tiny calls that times itself. Its argument is how many thousand; it prints nanoseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "spin.h"

KEEP void tiny(void)
{
    spin(4);
}

KEEP void work(long thousands)
{
    for (long i = 0; i < 1000 * thousands; i++)
        tiny();
    sink++;
}

KEEP void by_tail_call(long thousands)
{
    work(thousands);
}

KEEP void rest(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
    sink++;
}

KEEP void both(long thousands)
{
    by_tail_call(thousands);
    rest(20);
    sink++;
}

static long long now(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return clock.tv_sec * 1000000000LL + clock.tv_nsec;
}

int main(int argc, char **argv)
{
    long thousands = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
    long long start = now();
    work(thousands);
    printf("%lld\n", now() - start);
    if (argc > 2)
        both(thousands);
    return 0;
}
