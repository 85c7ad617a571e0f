/* What the suites' tests measure. RISE is a percentage that one test gains, and SETUP the size of every set-up. */
#pragma once

#ifndef RISE
#define RISE 0
#endif
#ifndef SETUP
#define SETUP 30000
#endif

/* A macro, so that the cost stands on the line that uses it. */
#define TURN(turns) \
    for (long turn = 0, end = (turns); turn < end; turn++) \
    __asm__ volatile("")

__attribute__((noinline)) static void set_up(void)
{
    TURN(SETUP);
}
