/* One of DHAT's stacks, made whole: outermost first, without valgrind's own frames, and with the hidden tail calls. */
#pragma once

#include "engines/dhat/hidden_calls.h"
#include "engines/dhat/roles.h"

typedef struct {
    const CodePlace *place;
    bool is_certain; /* if not, it is a tail call that may have been made here */
} StackStep;

typedef struct {
    VECTOR(StackStep) steps;
    bool is_cut; /* its outer frames are missing */
} WholeStack;

typedef struct {
    Arena arena;
    HiddenCalls hidden;
    RoleFinder *roles;
    Table behind_pointers;
    WholeStack stack;
} StackMaker;

StackMaker stack_maker_open(Places *places, RoleFinder *roles);
void stack_maker_close(StackMaker *maker);
/* `frames` has a place for each of the file's frames. The result is valid until the next call. */
const WholeStack *stack_make_whole(StackMaker *maker, const HeapStack *stack, const CodePlace *const *frames);
