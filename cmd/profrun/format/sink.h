/* What the reader hands a file's records to: load.c fills the cost model from them, and region splitting has sinks
 * of its own. */
#pragma once

#include "costs/costs.h"
#include "format/header.h"
#include "format/names.h"

typedef struct {
    void *self;
    /* Called before each part's costs. Returning false ends the reading, which is a failure only if `error` is set. */
    bool (*begin)(void *self, const Header *header, Error *error);
    /* Each returns a number that the sink chooses. The numbers of names must count up from 0, and are passed to
     * `function`. A function's number is used in Site and CallKey. */
    uint32_t (*name)(void *self, const FunctionName *name);
    uint32_t (*function)(void *self, uint32_t name, Name file, Name object);
    void (*cost)(void *self, const Site *site, const Count *cost);
    void (*call)(void *self, const CallKey *key, Count count, const Count *inclusive);
    void (*jump)(void *self, const Jump *jump); /* may be NULL */
    bool needs_lines;                           /* if not, `cost` may get the sum of several of a function's lines */
    /* If set, a call's cost that wrapped below zero is passed as negative, and the next dump makes up for it. Otherwise
     * it is passed as 0. */
    bool takes_wrapped_calls;
    /* Called for a name number that was never defined. If this is NULL, such a file is refused. */
    void (*undefined_name)(void *self);
} Sink;
