#include "runtime.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { MAX_THREADS = 4, MAX_SPAWNS = 5, MAX_FORKS = 3, MAX_RESTS = 40, MAX_LOOPS = 2 };

typedef struct {
    pthread_t handle;
    int turn[2]; /* a pipe */
    bool is_alive;
    Call call;
} Thread;

const char *volatile looped_text = "a";
static Thread threads[MAX_THREADS] = {{.is_alive = true}};
static Thread *ended;
static _Thread_local Thread *self = threads;
static _Thread_local Catcher catcher;
static _Thread_local Call signalled;
static _Thread_local int handlers, rests, loops;
static _Thread_local unsigned handler_result;
static _Atomic unsigned threads_sum;
static int spawns, forks;
static bool is_child, are_free;
static void *plugin;
static Function *const *plugin_functions;

/* libc's wrappers run more or fewer instructions as threads come and go. */
static inline long system_call(long number, long a, long b, long c)
{

#ifdef __aarch64__
    register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c, x3 __asm__("x3") = 0;
    register long x8 __asm__("x8") = number;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x3), "r"(x8) : "memory");
    return x0;
#else
    register long d __asm__("r10") = 0;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(d) : "rcx", "r11", "memory");
    return number;
#endif
}

static void print(unsigned sum)
{
    char line[] = "00000000\n";
    for (int i = 0; i < 8; i++)
        line[i] = "0123456789abcdef"[sum >> 4 * i & 15];
    system_call(SYS_write, STDOUT_FILENO, (long)line, sizeof line - 1);
}

Catcher set_catcher(Catcher next)
{
    Catcher before = catcher;
    catcher = next;
    return before;
}

void throw_to_catcher(void)
{
    if (!catcher.place)
        return;
    handlers = catcher.handler_depth;
    _longjmp(*catcher.place, 1);
}

bool may_loop(void)
{
    return loops++ < MAX_LOOPS;
}

void rest(void)
{
    for (int i = 0; i < 3 && rests < MAX_RESTS; i++, rests++)
        system_call(SYS_nanosleep, (long)&(struct timespec){0, 700000}, 0, 0);
}

static void on_signal(int number)
{
    (void)number;
    handlers++;
    handler_result = signalled.function(signalled.depth, signalled.x);
    handlers--;
}

static void on_tick(int number)
{
    (void)number;
    SPIN(20)
    continue;
}

unsigned call_by_signal(Function *function, unsigned depth, unsigned x)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_NODEFER}, NULL);
    signalled = (Call){function, depth, x};
    raise(SIGUSR1);
    return handler_result;
}

int handler_depth(void)
{
    return handlers;
}

void start_ticks(long microseconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void give_turn(const Thread *thread)
{
    system_call(SYS_write, thread->turn[1], (long)"", 1);
}

/* A thread that has ended is joined at once, so that its last instructions run in no one else's turn. */
static void await_turn(void)
{
    char byte;
    if (system_call(SYS_read, self->turn[0], (long)&byte, 1) != 1)
        abort();
    if (ended)
        pthread_join(ended->handle, NULL);
    ended = NULL;
}

static Thread *next_thread(void)
{
    Thread *next = self;
    do
        next = threads + (next - threads + 1) % MAX_THREADS;
    while (!next->is_alive);
    return next;
}

void pass_turn(void)
{
    if (are_free) {
        system_call(SYS_sched_yield, 0, 0, 0);
    } else if (!is_child && next_thread() != self) {
        give_turn(next_thread());
        await_turn();
    }
}

static void *run_thread(void *thread)
{
    self = thread;
    if (!are_free)
        await_turn();
    unsigned sum = self->call.function(self->call.depth, self->call.x);
    if (is_child)
        end_child(sum);
    threads_sum += sum;
    if (!are_free) {
        self->is_alive = false;
        ended = self;
        give_turn(next_thread());
    }
    return NULL;
}

void spawn(Function *function, unsigned depth, unsigned x)
{
    Thread *thread = threads;
    while (thread < threads + MAX_THREADS && thread->is_alive)
        thread++;
    if (is_child || handlers || thread == threads + MAX_THREADS || spawns == MAX_SPAWNS)
        return;
    if ((spawns++ == 0 && pipe(threads[0].turn) != 0) || pipe(thread->turn) != 0)
        abort();
    thread->is_alive = true;
    thread->call = (Call){function, depth, x};
    pthread_create(&thread->handle, NULL, run_thread, thread);
    if (!are_free) {
        give_turn(thread);
        await_turn();
    }
}

void free_threads(void)
{
    are_free = true;
}

bool may_switch_fibers(void)
{
    return self == threads && !handlers;
}

void add_to_sum(unsigned sum)
{
    threads_sum += sum;
}

bool fork_and_wait(void)
{
    if (forks == MAX_FORKS)
        return false;
    forks++;
    pid_t child = fork();
    if (child == 0) {
        is_child = true;
        forks = forks == 1 ? MAX_FORKS - 1 : MAX_FORKS;
        return true;
    }
    int status = -1;
    system_call(SYS_wait4, child, (long)&status, 0);
    if (status != 0)
        abort();
    return false;
}

void end_child(unsigned sum)
{
    print(sum);
    _exit(0);
}

void load_plugin(const char *path)
{
    plugin = dlopen(path, RTLD_NOW);
    plugin_functions = plugin ? dlsym(plugin, "functions") : NULL;
    if (!plugin_functions)
        abort();
}

void unload_plugin(void)
{
    plugin_functions = NULL;
    dlclose(plugin);
}

unsigned call_plugin(unsigned index, unsigned depth, unsigned x)
{
    return plugin_functions ? plugin_functions[index](depth, x) + 1 : 0;
}

void finish(unsigned sum)
{
    for (int i = 1; are_free && i <= spawns; i++)
        pthread_join(threads[i].handle, NULL);
    while (!are_free && !is_child && next_thread() != self)
        pass_turn();
    print(sum + threads_sum);
}
