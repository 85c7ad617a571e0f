/* Tiny calls, where an engine's cost for each call shows most: 1.4 million, or a hundred times that. */
#include "../programs/spin.h"

KEEP void tiny(void)
{
    spin(4);
}

KEEP void work(void)
{
    for (int i = 0; i < 1400; i++)
        tiny();
    sink++;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < (argc > 1 ? 100000 : 1000); i++)
        work();
    return 0;
}
