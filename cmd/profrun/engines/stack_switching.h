/* Fibers, green threads and stacks that grow by moving. Most engines follow calls by the stack pointer, or assume that
 * they nest, and are not exact across a switch. An engine with `sees_fibers` is exact, as long as each stack stays
 * where it is. */
#pragma once

#include "costs/costs.h"
#include "symbols/program.h"

typedef struct {
    const Object *object; /* NULL if there is none */
    const char *means;    /* such as "swapcontext" */
} StackSwitching;

/* Looks in the user's own objects for a function that switches stacks. */
StackSwitching find_stack_switching(const Program *program, bool sees_fibers);
/* How the measured code switched stacks, in any object; or NULL if it did not. */
const char *stack_switching_in(const Costs *costs, bool sees_fibers);
