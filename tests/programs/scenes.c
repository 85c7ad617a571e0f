/* Each scene enters `region` in another situation. The first argument names it. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

static char **arguments;

KEEP void inner(void)
{
    spin(1000);
}
KEEP void region(void)
{
    inner();
    sink++;
}
KEEP void second(void)
{
    inner();
    region();
    sink++;
}
KEEP void warmed_up(void)
{
    sink++;
}
KEEP void holder(void)
{
    warmed_up();
    inner();
    sink++;
}
KEEP void start_up(void)
{
    spin(20000);
}

static void call_region(int number)
{
    (void)number;
    region();
    sink++;
}
static void count_signal(int number)
{
    sink += (unsigned)number;
}
static void *twice(void *unused)
{
    region();
    region();
    return unused;
}

static void plain(void)
{
    region();
    second();
    region();
    sink++;
}
static void indirect(void)
{
    void (*volatile call)(void) = region;
    call();
    call();
    sink++;
}
static void nothing(void)
{
    sink++;
}
static void warm_up(void)
{
    region();
    region();
    holder();
    region();
    sink++;
}
static void crash(void)
{
    region();
    raise(SIGSEGV);
}
static void crash_first(void)
{
    *(volatile int *)arguments[2] = 1;
    region();
}
static void in_handler(void)
{
    signal(SIGUSR1, call_region);
    raise(SIGUSR1);
    region();
    sink++;
}
static void reads(void)
{
    for (int byte; (byte = getchar()) != EOF && byte != '\n';)
        region();
}
static void spawns(void)
{
    if (system("true") == 0)
        region();
    if (system("true") == 0)
        region();
    sink++;
}
static void loop(void)
{
    for (long n = strtol(arguments[2], NULL, 10); n > 0; n--)
        region();
}

static void threads(void)
{
    pthread_t all[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&all[i], NULL, twice, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(all[i], NULL);
}

static void timers(void)
{
    signal(SIGALRM, count_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    pause();
    for (int i = 0; i < 50; i++)
        region();
}

static void forks_first(void)
{
    for (int i = 0; i < 2; i++) {
        pid_t child = fork();
        region();
        if (child == 0)
            _exit(0);
        waitpid(child, NULL, 0);
    }
}

static void daemonises(void)
{
    region();
    if (fork() > 0)
        return;
    sleep((unsigned)strtol(arguments[2], NULL, 10));
    region();
}

/* "execs execs plain" runs three images in one process. */
static void execs(void)
{
    region();
    arguments[1] = arguments[0];
    execv(arguments[1], arguments + 1);
}

static void loads(void)
{
    for (int i = 0; i < 2; i++) {
        void *plugin = dlopen(arguments[2], RTLD_NOW);
        ((void (*)(void))dlsym(plugin, "plugin_work"))();
        dlclose(plugin);
    }
    region();
}

static void waits(void)
{
    if (arguments[2])
        signal(SIGTERM, SIG_IGN);
    region();
    puts("ready");
    fflush(stdout);
    for (;;)
        pause();
}

static void say_signal(int number)
{
    (void)!write(1, number == SIGUSR1 ? "USR1\n" : "other\n", number == SIGUSR1 ? 5 : 6);
}
static void listens(void)
{
    signal(SIGUSR1, say_signal);
    waits();
}

/* One call for each line, as a server would make. */
static void serves(void)
{
    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        region();
        printf("served %s", line);
        fflush(stdout);
    }
}

static void ticks(void)
{
    for (int i = 0;; i++) {
        region();
        printf("tick %d\n", i);
        fflush(stdout);
        usleep(100000);
    }
}

#define SCENE(name) \
    { \
#name, name \
    }
static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {SCENE(plain),       SCENE(indirect),   SCENE(nothing),     SCENE(warm_up),    SCENE(crash),
              SCENE(crash_first), SCENE(in_handler), SCENE(reads),       SCENE(spawns),     SCENE(loop),
              SCENE(threads),     SCENE(timers),     SCENE(forks_first), SCENE(daemonises), SCENE(execs),
              SCENE(loads),       SCENE(waits),      SCENE(listens),     SCENE(serves),     SCENE(ticks)};

int main(int argc, char **argv)
{
    arguments = argv;
    start_up();
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    return 2;
}
