/* A streaming reader for the callgrind format. It holds the file's names, and nothing else. */
#pragma once

#include "costs/costs.h"

typedef struct {
    Events events;
    bool has_addresses;
    bool from_callgrind;        /* or from profrun: it marks recursion, and ends with `totals:` */
    int64_t stack_depth, calls; /* from profrun's `desc:` lines; calls is -1 when absent */
    Name region;
    int64_t thread;
    char trigger[1024];
    uint64_t first_block, last_block;
} Header;

typedef struct {
    Name name;
    uint64_t recursion;
    const char *context; /* valid only during the call; "" for none */
} FunctionName;

typedef struct {
    void *self;
    /* Called before each part's costs. False ends the reading: quietly, if `error` is left alone. */
    bool (*begin)(void *self, const Header *header, Error *error);
    /* Each returns a number of the sink's choice. A name's is passed to `function`, and a function's is
     * used in Site and CallKey. */
    uint32_t (*name)(void *self, const FunctionName *name);
    uint32_t (*function)(void *self, uint32_t name, Name file, Name object);
    void (*cost)(void *self, const Site *site, const Count *cost);
    void (*call)(void *self, const CallKey *key, Count count, const Count *inclusive);
    void (*jump)(void *self, const Jump *jump); /* may be NULL */
    bool needs_lines;                           /* if not, `cost` may get the sum of several of a function's lines */
    bool takes_wrapped_calls; /* as costs below zero, which the next dump makes up for; or else as 0 */
} Sink;

/* An error names the file and the line. */
bool read_callgrind(const char *path, const Sink *sink, Error *error);
/* The header of the first part. */
bool read_header(const char *path, Header *header, Error *error);
