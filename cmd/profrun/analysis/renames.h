/* Finds renames: pairs of a function that vanished and one that appeared. The two must have the same file and calls,
 * and either the same name apart from parameters, or the same costs on most lines. If two candidates fit, neither is
 * taken. */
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
