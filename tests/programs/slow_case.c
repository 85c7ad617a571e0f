/* With HANG set, it waits after three of its ten jobs, and on SIGTERM exits with 0 as if all were well. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "spin.h"

static volatile sig_atomic_t is_told_to_end;

static void note_end(int number)
{
    (void)number;
    is_told_to_end = 1;
}

KEEP void job(void)
{
    spin(1000);
}

int main(void)
{
    signal(SIGTERM, note_end);
    for (int i = 0; i < 10 && !is_told_to_end; i++) {
        job();
        while (i == 2 && getenv("HANG") && !is_told_to_end)
            usleep(10000);
    }
    return 0;
}
