#include "engines/stack_switching.h"

static const struct {
    const char *function, *means;
    bool is_always_linked; /* its presence means nothing, so it matters only if it ran */
    bool is_fiber;         /* its stacks stay where they are, and are used by calls and returns */
} switchers[] = {
    {"swapcontext", "swapcontext", .is_fiber = true},
    {"jump_fcontext", "Boost.Context's fibers", .is_fiber = true},
    {"co_switch", "libco's coroutines", .is_fiber = true},
    {"coro_transfer", "libcoro's coroutines", .is_fiber = true},
    {"_mco_switch", "minicoro's coroutines", .is_fiber = true},
    {"__morestack", "split stacks", .is_fiber = false},
    {"runtime.morestack", "Go's goroutines, whose stacks move", .is_fiber = false},
    {"runtime.morestack.abi0", "Go's goroutines, whose stacks move", .is_fiber = false},
    {"hs_main", "Haskell's runtime, which has stacks of its own", .is_fiber = false},
    {"hs_init", "Haskell's runtime, which has stacks of its own", .is_fiber = false},
    {"setcontext", "setcontext", .is_always_linked = true, .is_fiber = true},
    {"fiber_switchContext", "D's fibers", .is_always_linked = true, .is_fiber = true},
    {"caml_perform", "OCaml's effects", .is_always_linked = true},
};

StackSwitching find_stack_switching(const Program *program, bool sees_fibers)
{
    for (size_t i = 0; i < COUNT_OF(switchers); i++) {
        bool is_harmless = switchers[i].is_always_linked || (sees_fibers && switchers[i].is_fiber);
        const Object *object = is_harmless ? NULL : program_holder_of(program, switchers[i].function);
        if (object)
            return (StackSwitching){object, switchers[i].means};
    }
    return (StackSwitching){0};
}

const char *stack_switching_in(const Costs *costs, bool sees_fibers)
{
    EACH_ROW (const Function, function, costs->functions)
        for (size_t i = 0; function->self[0] > 0 && i < COUNT_OF(switchers); i++)
            if (!(sees_fibers && switchers[i].is_fiber) && symbol_is(function->key.name, switchers[i].function))
                return switchers[i].means;
    return NULL;
}
