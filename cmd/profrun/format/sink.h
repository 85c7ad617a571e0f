/* What the reader hands a file's records to: load.c fills the cost model from them, and region splitting has sinks
 * of its own. */
#pragma once

#include "costs/costs.h"
#include "format/header.h"
#include "format/names.h"

typedef struct {
    void *self;
    /* Called before each part's costs. False ends the reading: quietly, if `error` is left alone. */
    bool (*begin)(void *self, const Header *header, Error *error);
    /* Each returns a number of the sink's choice. Those of names count up from 0, and are passed to `function`. A
     * function's is used in Site and CallKey. */
    uint32_t (*name)(void *self, const FunctionName *name);
    uint32_t (*function)(void *self, uint32_t name, Name file, Name object);
    void (*cost)(void *self, const Site *site, const Count *cost);
    void (*call)(void *self, const CallKey *key, Count count, const Count *inclusive);
    void (*jump)(void *self, const Jump *jump); /* may be NULL */
    bool needs_lines;                           /* if not, `cost` may get the sum of several of a function's lines */
    bool takes_wrapped_calls;           /* as costs below zero, which the next dump makes up for; or else as 0 */
    void (*undefined_name)(void *self); /* told of a number that has no name; if it is NULL, the file is refused */
} Sink;
