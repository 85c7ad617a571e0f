/* The random programs' fibers. With BY_HAND, they switch by code that profrun does not know by name. */
#include "fibers.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "runtime.h"

#ifdef BY_HAND
typedef void *Context;

void switch_stacks(Context *left, Context *next);
#ifdef __aarch64__
#define PAIRS(verb) \
    verb " x19, x20, [sp, 16];" verb " x21, x22, [sp, 32];" verb " x23, x24, [sp, 48];" verb \
         " x25, x26, [sp, 64];" verb " x27, x28, [sp, 80];"
__asm__(".text; .balign 4; .type switch_stacks, @function; switch_stacks:"
        "stp x29, x30, [sp, -96]!;" PAIRS("stp") "mov x2, sp; str x2, [x0];"
                                                 "ldr x2, [x1]; mov sp, x2;" PAIRS(
                                                     "ldp") "ldp x29, x30, [sp], 96; ret;"
                                                            ".size switch_stacks, . - switch_stacks");

static void prepare(Context *context, char *stack, void (*function)(void))
{
    enum { SAVED_REGISTERS = 12 };
    void (**saved)(void) = (void (**)(void))(stack + FIBER_STACK_SIZE) - 2 - SAVED_REGISTERS;
    saved[1] = function;
    *context = saved;
}
#else
__asm__(".text; .type switch_stacks, @function; switch_stacks:"
        "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; mov %rsp, (%rdi);"
        "mov (%rsi), %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret;"
        ".size switch_stacks, . - switch_stacks");

static void prepare(Context *context, char *stack, void (*function)(void))
{
    enum { SAVED_REGISTERS = 6 };
    void (**entry)(void) = (void (**)(void))(stack + FIBER_STACK_SIZE) - 2;
    *entry = function;
    *context = entry - SAVED_REGISTERS;
}
#endif
#else
typedef ucontext_t Context;
#define switch_stacks swapcontext

static void prepare(Context *context, void *stack, void (*function)(void))
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = FIBER_STACK_SIZE};
    makecontext(context, function, 0);
}
#endif

typedef struct Fiber {
    Context context;
    struct Fiber *resumer; /* NULL while it is left */
    Call call;
} Fiber;

/* The first stands for the main thread's own stack. */
static Fiber fibers[1 + MAX_FIBERS], *running = fibers;
static unsigned fiber_count;

/* No throw leaves a fiber. */
static void switch_to(Fiber *next)
{
    Fiber *left = running;
    Catcher own = set_catcher((Catcher){0});
    running = next;
    switch_stacks(&left->context, &next->context);
    set_catcher(own);
}

static void run_fiber(void)
{
    add_to_sum(running->call.function(running->call.depth, running->call.x));
    switch_to(running->resumer);
    abort();
}

void start_fiber(Function *function, unsigned depth, unsigned x)
{
    if (!may_switch_fibers() || fiber_count == MAX_FIBERS)
        return;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    char *stack = mmap((char *)FIBER_STACKS + (size_t)fiber_count * FIBER_STACK_SIZE, FIBER_STACK_SIZE,
                       PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    Fiber *fiber = &fibers[++fiber_count];
    fiber->call = (Call){function, depth, x};
    fiber->resumer = running;
    prepare(&fiber->context, stack, run_fiber);
    switch_to(fiber);
}

void resume_fiber(unsigned choice)
{
    for (unsigned i = 0; may_switch_fibers() && i < fiber_count; i++) {
        Fiber *fiber = &fibers[1 + (choice + i) % fiber_count];
        if (!fiber->resumer) {
            fiber->resumer = running;
            switch_to(fiber);
            return;
        }
    }
}

void leave_fiber(void)
{
    if (!may_switch_fibers() || running == fibers)
        return;
    Fiber *resumer = running->resumer;
    running->resumer = NULL;
    switch_to(resumer);
}
