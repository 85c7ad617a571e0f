#include "engines/stack_switching.h"

static const struct {
    const char *function, *means;
    bool is_always_linked; /* so that only its running means anything */
} switchers[] = {
    {"swapcontext", "swapcontext", false},
    {"jump_fcontext", "Boost.Context's fibers", false},
    {"co_switch", "libco's coroutines", false},
    {"coro_transfer", "libcoro's coroutines", false},
    {"_mco_switch", "minicoro's coroutines", false},
    {"__morestack", "split stacks", false},
    {"runtime.morestack", "Go's goroutines, whose stacks move", false},
    {"runtime.morestack.abi0", "Go's goroutines, whose stacks move", false},
    {"hs_main", "Haskell's runtime, which has stacks of its own", false},
    {"hs_init", "Haskell's runtime, which has stacks of its own", false},
    {"setcontext", "setcontext", true},
    {"fiber_switchContext", "D's fibers", true},
    {"caml_perform", "OCaml's effects", true},
};

StackSwitching find_stack_switching(const Program *program)
{
    for (size_t i = 0; i < COUNT_OF(switchers); i++) {
        const Object *object = switchers[i].is_always_linked ? NULL : program_holder_of(program, switchers[i].function);
        if (object)
            return (StackSwitching){object, switchers[i].means};
    }
    return (StackSwitching){0};
}

const char *stack_switching_in(const Costs *costs)
{
    EACH_ROW (const Function, function, costs->functions)
        for (size_t i = 0; function->self[0] > 0 && i < COUNT_OF(switchers); i++)
            if (symbol_is(function->key.name, switchers[i].function))
                return switchers[i].means;
    return NULL;
}
