/* EXTRA makes `second` dearer, on a line of its own. */
#include <stdlib.h>

#include "spin.h"

#ifndef EXTRA
#define EXTRA 0
#endif

KEEP void first(void)
{
    spin(5000);
}

KEEP void second(void)
{
    for (volatile int i = 0; i < 4000; i++)
        continue;
    for (volatile int i = 0; i < 1 + EXTRA; i++)
        continue; /* grows */
}

KEEP void job(void)
{
    void *volatile memory = malloc(10);
    first();
    second();
    free(memory);
}

int main(int argc, char **argv)
{
    long turns = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    free(malloc(10));
    for (long i = 0; i < labs(turns); i++)
        job();
    return turns < 0 ? 9 : 0;
}
