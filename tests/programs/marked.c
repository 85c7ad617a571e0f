/* Markers in each situation. The first argument names it, and the second is a number of turns. */
#include <profrun.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

KEEP void leaf(unsigned n)
{
    spin(n);
}
KEEP void work(void)
{
    for (int i = 0; i < 10; i++)
        leaf(1000);
    sink++;
}
KEEP void tail(void)
{
    work();
}
KEEP void outside(void)
{
    leaf(5);
    sink++;
}
KEEP void slow(void)
{
    leaf(200000000);
    sink++;
}

KEEP void marked(const char *name)
{
    profrun_begin(name);
    tail();
    profrun_end(name);
    sink++;
}
KEEP void recurse(int depth)
{
    profrun_begin("a");
    tail();
    if (depth)
        recurse(depth - 1);
    profrun_end("a");
    sink++;
}
static void *on_thread(void *name)
{
    for (int i = 0; i < 50; i++) {
        marked(name);
        outside();
    }
    return NULL;
}

static void on_threads(void)
{
    for (int round = 0; round < 2; round++) {
        pthread_t a, b;
        pthread_create(&a, NULL, on_thread, round ? "b" : "a");
        pthread_create(&b, NULL, on_thread, "b");
        pthread_join(a, NULL);
        pthread_join(b, NULL);
    }
}

static void play(const char *scene)
{
    if (strcmp(scene, "plain") == 0 || strcmp(scene, "crash") == 0 || strcmp(scene, "alternate") == 0)
        marked("a");
    if (strcmp(scene, "alternate") == 0)
        marked("b");
    if (strcmp(scene, "nested") == 0) {
        profrun_begin("outer");
        recurse(2);
        tail();
        profrun_end("outer");
    } else if (strcmp(scene, "threads") == 0) {
        on_threads();
    } else if (strcmp(scene, "fork") == 0) {
        profrun_begin("a");
        tail();
        pid_t child = fork();
        tail();
        profrun_end("a");
        if (child == 0)
            exit(0);
        waitpid(child, NULL, 0);
    } else if (strcmp(scene, "unbalanced") == 0) {
        profrun_end("stray");
        profrun_begin("open");
    } else if (strcmp(scene, "dumps") == 0) {
        marked("a");
        profrun_zero();
        marked("a");
        profrun_dump("../first");
        marked("a");
        marked("a");
        profrun_dump("second");
    } else if (strcmp(scene, "slow") == 0) {
        profrun_begin("a");
        slow();
        profrun_end("a");
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return profrun_active() ? 10 : 11;
    outside();
    work();
    for (long turns = argc > 2 ? strtol(argv[2], NULL, 10) : 1; turns > 0; turns--) {
        play(argv[1]);
        outside();
    }
    work();
    if (strcmp(argv[1], "crash") == 0)
        abort();
    PROFRUN_KEEP(argc * 3);
    return strcmp(argv[1], "plain") == 0 && argc > 3 ? 3 : 0;
}
