/* The program behind the stored heap run. */
#include <stdlib.h>

static void *volatile block;

static void job(void)
{
    block = malloc(1000);
    free(block);
}

int main(void)
{
    job();
    job();
    return 0;
}
