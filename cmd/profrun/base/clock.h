/* Time for deadlines and pauses, on the monotonic clock; and the time of day. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Seconds on the monotonic clock. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* In nanoseconds, so that it compares with a file's modification time. */
static inline int64_t clock_since_1970(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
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
