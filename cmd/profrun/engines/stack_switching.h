/* Fibers, green threads and stacks that grow by moving. Most engines follow calls by the stack pointer, or assume that
 * they nest, and are not exact across a switch. One that sees fibers is, as long as each stack stays where it is. */
#pragma once

#include "costs/costs.h"
#include "symbols/program.h"

typedef struct {
    const Object *object; /* NULL if there is none */
    const char *means;    /* such as "swapcontext" */
} StackSwitching;

/* In the user's own files. */
StackSwitching find_stack_switching(const Program *program, bool sees_fibers);
/* The means by which the code that was measured switched stacks, in whichever file; or NULL. */
const char *stack_switching_in(const Costs *costs, bool sees_fibers);
