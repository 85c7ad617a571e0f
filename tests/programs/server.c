/* server REQUESTS: main puts requests in a queue, and four workers take them out and call handle() on each. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "spin.h"

enum { WORKERS = 4, QUEUE_SIZE = 64 };

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER, has_request = PTHREAD_COND_INITIALIZER;
static long queued, taken, wanted;
static int client;

static KEEP void handle(long request)
{
    spin(50 + request % 7);
    if (request % 16 == 0 && write(client, "", 1) != 1)
        abort();
}

static long take_request(void)
{
    pthread_mutex_lock(&queue_lock);
    while (taken == queued && taken < wanted)
        pthread_cond_wait(&has_request, &queue_lock);
    long request = taken < wanted ? taken++ : -1;
    pthread_cond_signal(&has_room);
    if (taken == wanted)
        pthread_cond_broadcast(&has_request);
    pthread_mutex_unlock(&queue_lock);
    return request;
}

static void *work(void *unused)
{
    for (long request; (request = take_request()) >= 0;)
        handle(request);
    return unused;
}

int main(int count, char **words)
{
    pthread_t workers[WORKERS];
    wanted = count > 1 ? strtol(words[1], NULL, 10) : 0;
    client = open("/dev/null", O_WRONLY);
    if (write(client, "", 1) != 1)
        return 1;
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&workers[i], NULL, work, NULL);
    for (long i = 0; i < wanted; i++) {
        spin(40);
        pthread_mutex_lock(&queue_lock);
        while (queued - taken == QUEUE_SIZE)
            pthread_cond_wait(&has_room, &queue_lock);
        queued++;
        pthread_cond_signal(&has_request);
        pthread_mutex_unlock(&queue_lock);
    }
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    return 0;
}
