/* Each scene has instrumentation begin deep in a post-order walk, whose calls callgrind loses unless it is shown every
 * open frame. The first argument names the scene, and the program prints how often `visit` ran. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>
#ifdef MACRO
#include <valgrind/callgrind.h>
#endif
#ifdef MARKER
#include "profrun.h"
#endif

#include "spin.h"

static _Atomic int visits;
static _Thread_local void (*at_first_leaf)(void);
static int to_walker[2], from_walker[2];
static volatile sig_atomic_t signals_handled;

KEEP void visit(void)
{
    visits++;
    spin(100);
}

KEEP void warmed_up(void)
{
    sink++;
}

/* At -O2, the last call is a jump. */
KEEP void walk(int depth)
{
    if (depth == 0) {
        void (*action)(void) = at_first_leaf;
        at_first_leaf = NULL;
        if (action)
            action();
        return;
    }
    walk(depth - 1);
    walk(depth - 1);
    visit();
}

static void walk_with(void (*action)(void))
{
    at_first_leaf = action;
    walk(10);
    sink++;
}

/* Each frame has a value that would show any damage. */
KEEP void descend(int depth, void (*action)(void))
{
    volatile int own = depth;
    if (depth > 0)
        descend(depth - 1, action);
    else
        action();
    if (own != depth)
        abort();
}

static void await_byte(int descriptor)
{
    char byte;
    if (read(descriptor, &byte, 1) != 1)
        abort();
}

static void await_main_thread(void)
{
    (void)!write(from_walker[1], "", 1);
    await_byte(to_walker[0]);
}

static void *walk_and_block(void *unused)
{
    walk_with(await_main_thread);
    return unused;
}

static void blocked_thread(void)
{
    pthread_t walker;
    if (pipe(to_walker) != 0 || pipe(from_walker) != 0 || pthread_create(&walker, NULL, walk_and_block, NULL) != 0)
        abort();
    await_byte(from_walker[0]);
    usleep(20000);
    visit();
    (void)!write(to_walker[1], "", 1);
    pthread_join(walker, NULL);
}

static void note_signal(int number)
{
    (void)number;
    volatile char scribble[4096];
    for (size_t i = 0; i < sizeof scribble; i++)
        scribble[i] = -1;
    signals_handled++;
}

static void raise_signal(void)
{
    signal(SIGUSR1, note_signal);
    raise(SIGUSR1);
}

static void await_input(void)
{
    puts("ready");
    fflush(stdout);
    getchar();
}

static void start_by_request(void)
{
#ifdef MACRO
    CALLGRIND_START_INSTRUMENTATION;
#endif
#ifdef MARKER
    profrun_begin("rest");
#endif
    sink++;
}

/* After `pause`, valgrind looks for signals within 300 blocks, which is in the middle of the replay. */
static void visit_with_signal_due(void)
{
    signal(SIGALRM, note_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 3000}, {0, 3000}}, NULL);
    __builtin_ia32_pause();
    visit();
    while (!signals_handled)
        sink++;
}

static void descend_with_signals(void)
{
    descend(1000, visit_with_signal_due);
}

static void walk_plainly(void)
{
    walk_with(NULL);
}

static void call_from_generated_code(void)
{
    static const unsigned char code[] = {0x50, 0xff, 0xd7, 0x58, 0xc3}; /* push rax; call rdi; pop rax; ret */
    void *page = mmap(NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ((void (*)(void (*)(void)))memcpy(page, code, sizeof code))(walk_plainly);
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    if (strcmp(scene, "blocked_thread") == 0)
        blocked_thread();
    else if (strcmp(scene, "generated_code") == 0)
        call_from_generated_code();
    else if (strcmp(scene, "deep") == 0)
        descend((int)strtol(argv[2], NULL, 10), walk_plainly);
    else if (strcmp(scene, "signal") == 0)
        walk_with(raise_signal);
    else if (strcmp(scene, "signals_in_replay") == 0)
        walk_with(descend_with_signals);
    else if (strcmp(scene, "input") == 0)
        walk_with(await_input);
    else if (strcmp(scene, "request") == 0)
        walk_with(start_by_request);
    else
        walk_with(warmed_up);
#ifdef MARKER
    profrun_end("rest");
#endif
    printf("%d visits\n", visits);
    return 0;
}
