/* The program behind the stored runs. Its argument is the number of jobs; a negative one makes it fail. */
#include <stdlib.h>

#ifdef MARKERS
#include <profrun.h>
#else
#define profrun_begin(name)
#define profrun_end(name)
#endif

#ifndef ROUNDS
#define ROUNDS 100
#endif

static volatile unsigned sink;

static void leaf(void)
{
    for (unsigned i = 0; i < ROUNDS; i++)
        sink += i;
}

static void leaf_by_another_name(void) __attribute__((alias("leaf")));

static inline __attribute__((always_inline)) void inlined(void)
{
    sink++;
}

static void job(void)
{
    leaf_by_another_name();
    inlined();
}

static void unused(void)
{
    sink--;
}

int main(int argc, char **argv)
{
    long jobs = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    void (*volatile called)(void) = argc > 2 ? unused : inlined;
    called();
    for (long i = 0; i < labs(jobs); i++) {
        profrun_begin("frame");
        job();
        profrun_end("frame");
    }
    return jobs < 0 ? 9 : 0;
}
