/* Calls at which callgrind makes no dump, or makes one that is not a region's. The first argument names the scene. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

KEEP void work(void)
{
    spin(1000);
}

KEEP void mark(void)
{
    sink++;
}

KEEP void recurse(int depth)
{
    if (depth > 0) {
        work();
        mark();
        recurse(depth - 1);
    }
    sink++;
}

KEEP void context(void (*inner)(int))
{
    for (int i = 0; i < 3; i++)
        inner(inner == recurse ? 2 : 0);
    sink++;
}

KEEP void nest(int depth)
{
    spin(1000);
    if (depth > 0)
        context(nest);
    sink++;
}

KEEP void logger(void)
{
    work();
    sink++;
}

KEEP void interrupted(int raises)
{
    spin(1000);
    if (raises)
        raise(SIGUSR1);
    sink++;
}

KEEP void forking(int forks)
{
    pid_t child = forks ? fork() : -1;
    work();
    if (child == 0)
        _exit(0);
    waitpid(child, NULL, 0);
    sink++;
}

static void on_signal(int number)
{
    (void)number;
    interrupted(0);
    mark();
    sink++;
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    signal(SIGUSR1, on_signal);
    if (strcmp(scene, "recursion") == 0) {
        recurse(3);
    } else if (strcmp(scene, "unclosed") == 0) {
        recurse(1);
        work();
        work();
    } else if (strcmp(scene, "reversed") == 0) {
        context(recurse);
    } else if (strcmp(scene, "nesting") == 0) {
        nest(1);
        nest(1);
    } else if (strcmp(scene, "logging") == 0) {
        logger();
        logger();
        work();
        work();
    } else if (strcmp(scene, "forks") == 0) {
        forking(0);
        forking(1);
        forking(0);
    } else {
        interrupted(1);
        raise(SIGUSR1);
    }
    return 0;
}
