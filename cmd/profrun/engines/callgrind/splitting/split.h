/* Splits one of callgrind's dumps into regions. The file is read twice and never held: context_graph.h reads who calls
 * whom, membership.h decides what is inside, and this module copies the costs inside to each region's tally. */
#pragma once

#include "costs/tally.h"
#include "engines/callgrind/splitting/selector.h"

typedef enum {
    SPLIT_COSTS,
    SPLIT_CALLS,     /* leaves the tally's costs empty */
    SPLIT_RECURSION, /* only counts the recursive calls of the selector's members, wherever they are */
} SplitKind;

typedef struct {
    const Selector *selector;
    SplitKind kind;
    /* The results: */
    Tally tally;
    bool has_run; /* some instruction of the region ran */
} SplitRequest;

bool split_file(Splitter *splitter, const char *path, SplitRequest *requests, size_t count, Error *error);
