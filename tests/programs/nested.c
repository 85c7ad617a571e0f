/* Regions that call each other and share a callee. Toggling both subtracts `inner` from `outer`. */
#include "spin.h"

KEEP void shared(unsigned n)
{
    while (n--)
        sink += n;
}
KEEP void inner(void)
{
    shared(1000);
    sink++;
}
KEEP void outer(void)
{
    shared(20000);
    inner();
    inner();
    sink++;
}

int main(void)
{
    shared(500000);
    outer();
    inner();
    return 0;
}
