/* Tells which of the functions that vanished are those that appeared, under another name. A pair must have the same
 * file and calls, and either the same name but for its parameters, or most of its lines' costs. Where two would fit,
 * neither is taken. */
#pragma once

#include "analysis/line_pairs.h"

typedef struct Unpaired {
    const OutlineFunction *function;
    const struct Unpaired *partner; /* the result; or NULL */
    size_t fits;
} Unpaired;
typedef VECTOR(Unpaired) UnpairedFunctions;

/* The first event of both sides must be the same. */
void find_renames(UnpairedFunctions vanished, UnpairedFunctions appeared, const Pairing *pairing);
