/* Matches the lines of a file's old text with those of its new text.
 *
 * A line that occurs exactly once in each text is the same line, wherever it has moved. So are equal lines next to such
 * a pair. The same rules are then applied between the pairs. The remaining lines have been edited: an edit is a run of
 * new lines, with the old lines that they replace. An edit's lines are paired only if it has exactly one on each
 * side. */
#pragma once

#include "analysis/source_text.h"

typedef struct {
    uint32_t partner; /* its number in the other text; or 0 */
    uint32_t edit;    /* the same for all lines of one edit; 0 if it is unchanged */
} LineFate;

/* By a line's number. Line 0 is for code that has no line. */
typedef struct {
    VECTOR(LineFate) old, new;
} TextChange;

/* `old` and `new` are the marks of the two texts (see source_text.h). The answer is cached, since many regions share a
 * file. For the main thread only. */
TextChange text_change(Name old, Name new);
