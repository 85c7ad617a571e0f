/* The places at which a thread parks to replay one stack. replay.h says what parking is. */
#pragma once

#include "engines/callgrind/switching/address_space.h"

typedef struct {
    uint64_t pc, sp;
} Position;

typedef struct {
    VECTOR(Position) steps; /* no two neighbours have the same pc: resuming where it stands would run the code */
    Position home;
    bool enters;    /* home is the entry of a region's function: going there is a call that counts */
    bool has_roles; /* a region's function is among the frames that are made up */
} Route;

/* What callgrind has seen of a thread since instrumentation began. */
typedef enum {
    SEEN_NOTHING,
    SEEN_PLACE, /* only where it stands, which it takes for the bottom of the stack */
    SEEN_CALL,  /* a call that led there, on a false stack; what that call set off must not happen twice */
} Seen;

/* The route is empty if there is nothing to replay. */
Route route_plan(Arena *arena, const Tracees *tracees, Tracee *tracee, const Stack *stack, Seen seen);
