/* Each argument is a job, as in a2x3: function work_a, with 2 thousand turns, called 3 times. work_c copies memory in
 * each call, and work_t has a thread do its turns. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

static volatile long sink;
static char from[256], to[256];
static void *(*volatile copy)(void *, const void *, size_t) = memcpy;

NOINLINE void work_a(long turns)
{
    for (long i = 0; i < turns; i++)
        sink += i;
}

NOINLINE void work_b(long turns)
{
    for (long i = 0; i < turns; i++)
        sink ^= i * 3;
}

NOINLINE void work_c(long turns)
{
    copy(to, from, sizeof to);
    for (long i = 0; i < turns; i++)
        sink -= to[i & 255];
}

static void *on_thread(void *turns)
{
    for (long i = 0; i < *(long *)turns; i++)
        sink |= i;
    return NULL;
}

NOINLINE void work_t(long turns)
{
    pthread_t thread;
    pthread_create(&thread, NULL, on_thread, &turns);
    pthread_join(thread, NULL);
}

int main(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        char *rest, name = words[i][0];
        long turns = 1000 * strtol(words[i] + 1, &rest, 10);
        for (long calls = *rest ? strtol(rest + 1, NULL, 10) : 1; calls > 0; calls--)
            (name == 'a' ? work_a : name == 'b' ? work_b : name == 'c' ? work_c : work_t)(turns);
    }
    return 0;
}
