/* A route is the list of places at which a thread parks to replay one stack; replay.h explains parking. Its home is the
 * thread's real position, to which it returns at the end. */
#pragma once

#include "engines/callgrind/switching/address_space.h"

typedef struct {
    uint64_t pc, sp;
} Position;

typedef struct {
    VECTOR(Position) steps; /* neighbours differ in pc, since resuming at the same pc would run the code */
    Position home;
    bool enters;    /* home is the entry of a region's function: going there is a call that counts */
    bool has_roles; /* a region's function is among the replayed frames */
} Route;

/* What callgrind has seen of a thread since instrumentation began. */
typedef enum {
    SEEN_NOTHING,
    SEEN_PLACE, /* only its current function, which callgrind takes for the bottom of the stack */
    SEEN_CALL,  /* also the call of that function, on a wrong stack; that call must not count twice */
} Seen;

/* The route is empty if there is nothing to replay. */
Route route_plan(Arena *arena, const Tracees *tracees, Tracee *tracee, const Stack *stack, Seen seen);
