/* Nothing but calls: 48 million of them, of about ten instructions each. */
#include "../programs/spin.h"

KEEP long fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    return fibonacci(36) == 0;
}
