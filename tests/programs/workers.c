/* `solve` hands its work to four threads, so a toggle on it counts almost nothing. Build with -pthread. */
#include "spin.h"
#include <pthread.h>
#include <stddef.h>

KEEP void *work(void *unused)
{
    for (volatile unsigned i = 0; i < 200000; i++) {
    }
    return unused;
}

KEEP void solve(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

int main(void)
{
    work(NULL);
    solve();
    work(NULL);
    return 0;
}
