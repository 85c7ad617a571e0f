/* What the projects' tests measure. A test edits the number of turns. */
#include "work.h"

void grow(void)
{
    for (long turn = 0; turn < 100000; turn++) /* grows */
        __asm__ volatile("");
}

void spin(long turns)
{
    for (long turn = 0; turn < turns; turn++)
        __asm__ volatile("");
}
