/* `step` runs three times in all: twice in the parent, once in the child, which inherits the first count. */
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

KEEP void step(void)
{
    for (volatile unsigned i = 0; i < 10000; i++) {
    }
}

int main(void)
{
    step();
    pid_t child = fork();
    step();
    if (child > 0)
        waitpid(child, NULL, 0);
    return child > 0 ? 7 : 0;
}
