/* Puts back the functions that a tail call has taken off a stack.
 *
 * Between two neighbours on DHAT's stack there is a gap: the outer one made a call, and the inner one runs. If the
 * machine code of that call names another function, that one was called for certain, and has left by a tail call. If
 * only one of its tail calls can lead to the inner function, then that one was made, and so on. Where the code leaves a
 * choice, or calls through a pointer, the rest is only possible. */
#pragma once

#include "engines/dhat/places.h"
#include "symbols/pointed_to.h"

typedef struct {
    CodePlaces certain;  /* outermost first */
    CodePlaces possible; /* tail calls that may have followed those */
    bool has_pointer;    /* after which any function whose address is taken may have run */
} Gap;

typedef struct {
    Places *places;
    Table gaps;
    PointedTo pointed_to;
} HiddenCalls;

HiddenCalls hidden_calls_open(Places *places);
/* `outer` must be in a file. The `inner` function is NULL for the allocator. */
Gap hidden_calls_between(HiddenCalls *hidden, const CodePlace *outer, const RealFunction *inner);
/* The tail calls of `function` that may lie between a call through a pointer and `inner`. */
CodePlaces hidden_calls_behind_pointer(Arena *arena, HiddenCalls *hidden, const RealFunction *function,
                                       const RealFunction *inner);
