/* A test program that does what its arguments say, two at a time. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "work.h"

static int take_step(const char *step, const char *value)
{
    const char *wanted = strcmp(step, "variable") == 0 ? getenv("WANTED") : NULL;
    long number = strtol(value, NULL, 10);
    if (strcmp(step, "grow") == 0)
        grow();
    else if (strcmp(step, "spin") == 0)
        spin(number);
    else if (strcmp(step, "print") == 0)
        puts(value);
    else if (strcmp(step, "sleep") == 0)
        usleep(1000 * (unsigned)number);
    else if (strcmp(step, "variable") == 0)
        return !wanted || strcmp(wanted, value) != 0;
    else if (strcmp(step, "unset") == 0)
        return getenv(value) != NULL;
    else if (strcmp(step, "make") == 0)
        return close(open(value, O_WRONLY | O_CREAT | O_EXCL, 0600)) != 0;
    else if (strcmp(step, "find") == 0)
        return access(value, F_OK) != 0;
    else if (strcmp(step, "await") == 0)
        while (access(value, F_OK) != 0)
            usleep(10000);
    else if (strcmp(step, "remove") == 0)
        return unlink(value) != 0;
    else if (strcmp(step, "signal") == 0)
        return raise((int)number);
    else
        return (int)number;
    return 0;
}

int main(int argc, char **argv)
{
    int status = 0;
    for (int i = 1; !status && i + 1 < argc; i += 2)
        status = take_step(argv[i], argv[i + 1]);
    return status;
}
