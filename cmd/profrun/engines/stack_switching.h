/* Fibers, green threads and stacks that grow by moving. Every engine follows calls by the stack pointer, or assumes
 * that they nest, so none is exact across a switch. */
#pragma once

#include "costs/costs.h"
#include "symbols/program.h"

typedef struct {
    const Object *object; /* NULL if there is none */
    const char *means;    /* such as "swapcontext" */
} StackSwitching;

/* In the user's own files. */
StackSwitching find_stack_switching(const Program *program);
/* The means by which the code that was measured switched stacks, in whichever file; or NULL. */
const char *stack_switching_in(const Costs *costs);
