/* A span is a range of addresses inside a real function, its host. Spans describe inlined copies and the code of some
 * source lines. Nothing calls such code, so it can be recognised only by its addresses. */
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

/* `hosts` are the addresses of the functions that hold the ranges. Both lists may have duplicates. */
void spans_add(Arena *arena, Spans *spans, const Object *object, CodeRanges ranges, CodeAddresses hosts);
bool spans_hold(const Spans *spans, const Object *object, uint64_t address);
/* Whether any span overlaps the range. */
bool spans_meet(const Spans *spans, const Object *object, CodeRange range);
