/* Work whose cost is the same at every call. */
#pragma once

#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif

static volatile unsigned sink;

static inline __attribute__((always_inline, no_instrument_function)) void spin(unsigned n)
{
    while (n--)
        sink += n;
}
