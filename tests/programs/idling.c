/* Calls `region`, and between the calls does what its arguments say. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>

#include "spin.h"

KEEP void region(void)
{
    spin(1000);
}

KEEP void last(void)
{
    sink++;
}

/* For long enough that instrumentation can go off, on any machine. */
static void *work(void *unused)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC / 2; clock() < end;)
        spin(100000);
    return unused;
}

/* Unlike most calls, epoll_wait fails with EINTR if ptrace so much as stops the process. */
static int block(void)
{
    struct epoll_event event;
    return epoll_wait(epoll_create1(0), &event, 1, 700) < 0 && errno == EINTR;
}

int main(int argc, char **argv)
{
    int interruptions = 0;
    region();
    for (int i = 1; i < argc; i++) {
        pthread_t thread;
        if (strcmp(argv[i], "work") == 0) {
            work(NULL);
        } else if (strcmp(argv[i], "thread") == 0 && pthread_create(&thread, NULL, work, NULL) == 0) {
            pthread_join(thread, NULL);
        } else if (strcmp(argv[i], "spin") == 0) {
            spin(20000000);
        } else if (strcmp(argv[i], "block") == 0) {
            interruptions += block();
        } else if (strcmp(argv[i], "read") == 0) {
            work(NULL);
            printf("reading %d\n", i);
            fflush(stdout);
            getchar();
        }
        region();
    }
    last();
    printf("%d interruptions\n", interruptions);
    return 0;
}
