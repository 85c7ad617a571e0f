/* Makes valgrind end a thread's time slice exactly at the entry of `region`: after the call, and before the first
 * instruction. Meanwhile another thread enters it, or a signal arrives. Each child tries another length of run-up.
 * It needs --fair-sched=yes. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

/* A slice's length is measured to within a few turns, and not always rightly, so each offset is tried twice. */
enum { FIRST_OFFSET = -8, OFFSETS = 12, TRIES = 2 * OFFSETS, SLICES_MEASURED = 5 };

static atomic_long slices;
static atomic_bool has_called;
static bool sends_signal;

KEEP void region(void)
{
    spin(100);
    sink++;
}

static void count_signal(int number)
{
    sink += (unsigned)number;
}

/* Runs whenever the main thread's slice has ended. */
static void *rival(void *main_thread)
{
    for (; !has_called; sched_yield())
        slices++;
    if (sends_signal) {
        pthread_kill(*(pthread_t *)main_thread, SIGUSR1);
        sched_yield();
    }
    region();
    return NULL;
}

/* Returns the turns that were left when the slice ended. */
KEEP static long run_up(long turns, void (*then)(void))
{
    for (long slice = slices; (turns > 0) & (slice == slices); turns--)
        continue;
    has_called = then == region;
    then();
    sink++;
    return turns;
}

KEEP static void nothing(void)
{
    sink++;
}

static void try_offset(long offset)
{
    const long endless = 1L << 40;
    pthread_t self = pthread_self(), other;
    pthread_create(&other, NULL, rival, &self);
    long slice = 0;
    /* From one place, so that the last run-up takes the same path as those that were measured. */
    for (int i = 0; i <= SLICES_MEASURED; i++)
        slice =
            endless - run_up(i < SLICES_MEASURED ? endless : slice + offset, i < SLICES_MEASURED ? nothing : region);
    pthread_join(other, NULL);
}

int main(int argc, char **argv)
{
    sends_signal = argc > 1 && strcmp(argv[1], "signal") == 0;
    signal(SIGUSR1, count_signal);
    for (int i = 0; i < TRIES; i++) {
        if (fork() == 0) {
            try_offset(FIRST_OFFSET + i % OFFSETS);
            _exit(0);
        }
        wait(NULL);
    }
    return 0;
}
