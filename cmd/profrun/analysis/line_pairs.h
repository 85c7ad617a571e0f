/* Pairs a function's old lines with its new ones. No pair is guessed.
 *
 * If both sides have a file's text, the texts decide. In a library, or if both sides are the same build, lines pair by
 * number. If nothing is known of a file, its lines are paired only if the function ran the same lines on both sides,
 * all shifted by the same distance. */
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
    const Table *files;     /* if set, only these files have their lines on both sides */
    const Table *old_texts; /* the texts of all the old side's files; or NULL */
    bool has_other_libraries;
} Pairing;

/* Either function may be NULL. */
LinePairs pair_lines(Arena *arena, const Pairing *pairing, const OutlineFunction *old, const OutlineFunction *new);
/* Finds the same file among another run's texts. Returns NULL unless there is a single best match. */
const SourceText *find_counterpart(const Table *texts, const SourceText *text);
