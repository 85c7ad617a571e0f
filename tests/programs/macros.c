/* A program that already holds callgrind's own macros. */
#include <stdlib.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#include "spin.h"

KEEP void work(unsigned n)
{
    spin(n);
}

int main(int argc, char **argv)
{
    work(50000);
    for (long turns = argc > 1 ? strtol(argv[1], NULL, 10) : 1; turns > 0; turns--) {
#ifdef TOGGLES
        CALLGRIND_TOGGLE_COLLECT;
        work(1000);
        CALLGRIND_TOGGLE_COLLECT;
#else
        CALLGRIND_START_INSTRUMENTATION;
        work(1000);
        if (turns == 2)
            CALLGRIND_DUMP_STATS_AT("../one/two");
        CALLGRIND_STOP_INSTRUMENTATION;
#endif
    }
    work(50000);
    if (argc > 2)
        pause();
    return 0;
}
