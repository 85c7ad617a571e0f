/* Tells which of a function's old lines is which new one. No pair is guessed.
 *
 * Where both sides keep a file's text, that decides. Line N is line N in a library, and in one build. Where nothing is
 * known of a file, its lines are paired only if the function ran the same ones, all moved by one distance. */
#pragma once

#include "analysis/outline.h"

typedef struct {
    const OutlineLine *old, *new; /* one may be NULL */
    uint32_t edit;                /* see text_change.h; it counts within the file */
} LinePair;

typedef struct {
    VECTOR(LinePair) pairs;
    bool is_partial; /* the lines of some file cannot be paired, and are left out */
} LinePairs;

typedef struct {
    const Table *files;     /* only their lines are known on both sides; or NULL */
    const Table *old_texts; /* all of the old side's; or NULL */
    bool has_other_libraries;
} Pairing;

/* Either function may be NULL. */
LinePairs pair_lines(Arena *arena, const Pairing *pairing, const OutlineFunction *old, const OutlineFunction *new);
/* The text of the same file among those of another run; NULL unless just one fits best. */
const SourceText *find_counterpart(const Table *texts, const SourceText *text);
