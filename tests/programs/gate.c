/* EXTRA makes `second` cost more, on a line of its own. */
#include <stdlib.h>
#include <string.h>

#include "spin.h"

#ifndef EXTRA
#define EXTRA 0
#endif

KEEP void first(void)
{
    spin(5000);
}

void first_by_another_name(void) __attribute__((alias("first")));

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

/* callgrind knows neither by this name: one is an IFUNC, and the other an alias. */
KEEP void renamed(const char *text)
{
    size_t (*volatile measure)(const char *) = strlen;
    void (*volatile call)(void) = first_by_another_name;
    sink += measure(text) + measure(text);
    call();
    sink++;
}

int main(int argc, char **argv)
{
    long turns = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    free(malloc(10));
    renamed(argv[0]);
    for (long i = 0; i < labs(turns); i++)
        job();
    return turns < 0 ? 9 : 0;
}
