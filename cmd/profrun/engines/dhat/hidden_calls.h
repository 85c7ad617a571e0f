/* Puts back the functions that a tail call has taken off a stack.
 *
 * Tail calls may be hidden between any two neighbouring frames of DHAT's stack. If the outer frame's call instruction
 * names a function other than the inner frame's, that function was certainly called, and has left by a tail call. If
 * only one of its tail calls can lead to the inner function, then that tail call was made, and so on. Where the code
 * leaves a choice, or calls through a pointer, the rest is only possible. */
#pragma once

#include "engines/dhat/places.h"
#include "symbols/pointed_to.h"

typedef struct {
    CodePlaces certain;  /* outermost first */
    CodePlaces possible; /* tail calls that may have followed those */
    bool has_pointer;    /* one call is through a pointer, so any function whose address is taken may have run */
} HiddenTailCalls;

typedef struct {
    Places *places;
    Table by_frame_pair;
    PointedTo pointed_to;
} HiddenCalls;

HiddenCalls hidden_calls_open(Places *places);
/* `outer` must be in a file. The `inner` function is NULL for the allocator. */
HiddenTailCalls hidden_calls_between(HiddenCalls *hidden, const CodePlace *outer, const RealFunction *inner);
/* The tail calls of `function` that may lie between a call through a pointer and `inner`. */
CodePlaces hidden_calls_behind_pointer(Arena *arena, HiddenCalls *hidden, const RealFunction *function,
                                       const RealFunction *inner);
