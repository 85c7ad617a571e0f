/* Code that is only a part of some real functions, which are its hosts: inlined copies, or the code of some source
 * lines. Nothing calls it, so it is known by its addresses. */
#pragma once

#include "symbols/dwarf_tree.h"
#include "symbols/entries.h"

typedef struct {
    const Object *object;
    CodeRange range;
} Span;

typedef struct {
    VECTOR(Span) spans; /* by object and address; none touches another */
    Entries hosts;
} Spans;

/* `hosts` are the addresses of the functions that hold the ranges. Either list may repeat itself. */
void spans_add(Arena *arena, Spans *spans, const Object *object, CodeRanges ranges, CodeAddresses hosts);
bool spans_hold(const Spans *spans, const Object *object, uint64_t address);
/* Whether any of them lies in the range. */
bool spans_meet(const Spans *spans, const Object *object, CodeRange range);
