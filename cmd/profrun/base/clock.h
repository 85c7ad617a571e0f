/* Time for deadlines and pauses. All of it is on the monotonic clock. */
#pragma once

#include <time.h>

/* Seconds on a clock that never steps. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* For poll: how long until `deadline`, rounded up, and never negative. */
static inline int milliseconds_until(double deadline)
{
    double left = deadline - clock_now();
    return left <= 0 ? 0 : (int)((left < 3600 ? left : 3600) * 1000) + 1;
}

static inline void pause_microseconds(long microseconds)
{
    nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000}, NULL);
}
