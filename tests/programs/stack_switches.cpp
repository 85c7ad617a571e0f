// Ways to leave and resume a stack. The argument names the scene. In each, `request` runs `own_work` twice over all of
// its calls, and `other_work` is never part of it.
#include <alloca.h>
#include <boost/context/fiber.hpp>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <sys/mman.h>
#include <sys/time.h>
#include <thread>
#include <ucontext.h>
#include <vector>

#include "spin.h"

using boost::context::fiber;
using Action = std::function<void()>;

constexpr size_t stack_size = 65536;
static Action midway;
static unsigned rounds = 100000;
static ucontext_t scheduler, first, second;
static sigjmp_buf back, forth;
static char *local_stack;

extern "C" {
KEEP void own_work(unsigned count)
{
    spin(count);
}

KEEP void other_work()
{
    spin(300000);
}

KEEP void request()
{
    own_work(rounds);
    midway();
    own_work(rounds);
    sink++;
}

void call_on_stack(void (*function)(), void *top);
__asm__(".text; .type call_on_stack, @function; call_on_stack: push %rbx; mov %rsp, %rbx; mov %rsi, %rsp; call *%rdi;"
        "mov %rbx, %rsp; pop %rbx; ret; .size call_on_stack, . - call_on_stack");
}

// For a request that never gets past its middle.
static void leave_midway(const Action &action)
{
    rounds *= 2;
    midway = action;
}

static char *new_stack()
{
    return static_cast<char *>(mmap(nullptr, stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static void make(ucontext_t *context, void *stack, size_t size, void (*function)())
{
    getcontext(context);
    context->uc_stack = {stack, 0, size};
    context->uc_link = &scheduler;
    makecontext(context, function, 0);
}

static void yield()
{
    swapcontext(&first, &scheduler);
}

static void resume()
{
    swapcontext(&scheduler, &first);
    other_work();
}

static void run_in_two_steps(void *stack)
{
    make(&first, stack, stack_size, request);
    resume();
    resume();
}

KEEP static void descend(int depth, void (*leave)())
{
    if (depth)
        descend(depth - 1, leave);
    else
        leave();
    sink++;
}

static void jump_back()
{
    siglongjmp(back, 1);
}

static void throw_up()
{
    throw 1;
}

static void handle(int number, void (*handler)(int), void *stack)
{
    stack_t alternate{stack, 0, stack_size};
    struct sigaction action {
    };
    action.sa_handler = handler;
    action.sa_flags = SA_NODEFER | (stack && sigaltstack(&alternate, nullptr) == 0 ? SA_ONSTACK : 0);
    sigaction(number, &action, nullptr);
}

static void work_and_jump_back(int)
{
    other_work();
    jump_back();
}

// The request of a fiber that this makes calls `step` midway, with a way to yield.
static fiber requester(void (*step)(const Action &yield))
{
    return fiber{[step](fiber &&resumer) {
        midway = [&] { step([&] { resumer = std::move(resumer).resume(); }); };
        request();
        return std::move(resumer);
    }};
}

static void finish(fiber running)
{
    while (running) {
        running = std::move(running).resume();
        other_work();
    }
}

static void generate()
{
    fiber generator{[count = rounds](fiber &&consumer) {
        consumer = std::move(consumer).resume();
        own_work(count);
        return std::move(consumer);
    }};
    while (generator)
        generator = std::move(generator).resume();
}

static void run_many()
{
    static fiber *current;
    std::vector<fiber> fibers(10000);
    rounds /= fibers.size();
    midway = [] {
        fiber *resumer = current;
        *resumer = std::move(*resumer).resume();
    };
    for (fiber &each : fibers)
        each = fiber{std::allocator_arg, boost::context::fixedsize_stack(16384), [](fiber &&resumer) {
                         current = &resumer;
                         request();
                         return std::move(resumer);
                     }};
    for (int round = 0; round < 2; round++) {
        for (fiber &each : fibers)
            each = std::move(each).resume();
        other_work();
    }
}

static std::map<std::string, Action> fiber_scenes()
{
    return {
        {"swapcontext", [] { midway = yield, run_in_two_steps(new_stack()); }},
        {"local-array", [] { midway = yield, run_in_two_steps(local_stack); }},
        {"neighbours",
         [] {
             char *stacks = new_stack();
             midway = [] { swapcontext(&first, &second); };
             make(&first, stacks, stack_size / 2, request);
             make(&second, stacks + stack_size / 2, stack_size / 2, [] { other_work(), swapcontext(&second, &first); });
             resume();
         }},
        {"stack-reused",
         [] {
             char *stack = new_stack();
             leave_midway(yield);
             for (auto function : {request, other_work})
                 make(&first, stack, stack_size, function), resume();
         }},
        {"migrates",
         [] {
             midway = yield;
             make(&first, new_stack(), stack_size, request);
             resume();
             std::thread(resume).join();
         }},
        {"by-longjmp",
         [] {
             midway = [] {
                 if (!sigsetjmp(forth, 0))
                     jump_back();
             };
             make(&first, new_stack(), stack_size, [] { request(), siglongjmp(back, 2); });
             switch (sigsetjmp(back, 0)) {
             case 0:
                 setcontext(&first);
                 break;
             case 1:
                 other_work();
                 siglongjmp(forth, 1);
             }
         }},
        {"boost", [] { finish(requester([](const Action &yield) { yield(); })); }},
        {"boost-throws",
         [] {
             finish(requester([](const Action &yield) {
                 try {
                     yield();
                     descend(3, throw_up);
                 } catch (int) {
                 }
             }));
         }},
        {"boost-unwound",
         [] {
             rounds *= 2;
             fiber unfinished = requester([](const Action &yield) { yield(); }).resume();
             other_work();
         }},
        {"boost-under-a-timer",
         [] {
             handle(
                 SIGALRM, [](int) { other_work(); }, new_stack());
             const itimerval often{{0, 5000}, {0, 5000}};
             setitimer(ITIMER_REAL, &often, nullptr);
             fiber running = requester([](const Action &yield) {
                 for (int i = 0; i < 50000; i++)
                     yield();
             });
             while (running)
                 running = std::move(running).resume();
         }},
        {"preempted",
         [] {
             handle(
                 SIGUSR1, [](int) { yield(); }, nullptr);
             midway = [] { raise(SIGUSR1); };
             run_in_two_steps(new_stack());
         }},
        {"generator", [] { rounds = 0, midway = [] { rounds = 200000, generate(), rounds = 0; }, request(); }},
        {"generator-in-a-fiber",
         [] {
             rounds = 0;
             finish(requester([](const Action &yield) { yield(), rounds = 200000, generate(), rounds = 0; }));
         }},
        {"call-on-a-stack",
         [] { midway = [] { call_on_stack([] { sink++; }, local_stack + stack_size); }, request(); }},
        {"many", run_many},
    };
}

static std::map<std::string, Action> jump_scenes()
{
    auto catch_jump = [](void (*action)()) {
        if (!sigsetjmp(back, 1))
            action();
    };
    return {
        {"longjmp-inside", [=] { midway = [=] { catch_jump([] { descend(50, jump_back); }); }, request(); }},
        {"longjmp-out", [=] { leave_midway([] { descend(50, jump_back); }), catch_jump(request); }},
        {"longjmp-past-alloca",
         [=] {
             midway = [=] { catch_jump([] { *static_cast<volatile char *>(alloca(rounds)) = 1, jump_back(); }); };
             request();
         }},
        {"throw-out",
         [] {
             leave_midway([] { descend(3, throw_up); });
             try {
                 request();
             } catch (int) {
             }
         }},
        {"handler",
         [] {
             handle(
                 SIGUSR1, [](int) { other_work(); }, local_stack);
             midway = [] { raise(SIGUSR1); };
             request();
         }},
        {"in-a-handler",
         [] {
             handle(
                 SIGUSR2, [](int) { other_work(); }, new_stack());
             handle(
                 SIGUSR1, [](int) { request(), other_work(); }, new_stack());
             midway = [] { raise(SIGUSR2); };
             raise(SIGUSR1);
         }},
        {"fault-caught",
         [=] {
             handle(SIGSEGV, work_and_jump_back, new_stack());
             midway = [=] {
                 catch_jump([] {
                     *static_cast<volatile char *>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
                 });
             };
             request();
         }},
        {"handler-jumps-out",
         [=] {
             handle(SIGUSR1, work_and_jump_back, nullptr);
             leave_midway([] { raise(SIGUSR1); });
             catch_jump(request);
         }},
    };
}

// With no argument, it prints the scenes.
int main(int count, char **words)
{
    alignas(16) char stack[stack_size];
    local_stack = stack;
    auto scenes = fiber_scenes();
    scenes.merge(jump_scenes());
    for (const auto &[name, scene] : scenes)
        if (count < 2)
            puts(name.c_str());
        else if (name == words[1])
            scene();
    other_work();
    local_stack = nullptr;
}
