/* Cuts functions into fragments. A fragment is all of one function's code that has the same roles in every region. It
 * is identified by its label: a string with a character for each set of spans, which is '1' if that set holds the
 * fragment. */
#pragma once

#include "base/intern.h"
#include "symbols/spans.h"

/* A zeroed struct is valid, and has no sets. */
typedef struct {
    VECTOR(const Spans *) sets;
    Table borders; /* for each object's path */
} Fragments;

/* Returns the set's number, from 1; or 0 if it is empty. Add all sets before asking for a label. */
size_t fragments_add_set(Arena *arena, Fragments *fragments, const Spans *spans);
/* NULL for code that is in no set. */
Name fragments_label(Fragments *fragments, Name object, uint64_t address);

static inline bool label_has_set(Name label, size_t set)
{
    return label && set && label[set - 1] == '1';
}
