/* Cuts functions into parts, so that all the code of one part has the same roles in every region. A part is known by
 * its label: a name with a character for each set of spans, which says whether that holds it. */
#pragma once

#include "base/intern.h"
#include "symbols/spans.h"

/* A zeroed one has no sets. */
typedef struct {
    VECTOR(const Spans *) sets;
    Table borders; /* for each object's path */
} Parts;

/* Returns the set's number, from 1; or 0 if it is empty. Add all sets before asking for a label. */
size_t parts_add_set(Arena *arena, Parts *parts, const Spans *spans);
/* NULL for code that is in no set. */
Name parts_label(Parts *parts, Name object, uint64_t address);

static inline bool label_has_set(Name label, size_t set)
{
    return label && set && label[set - 1] == '1';
}
