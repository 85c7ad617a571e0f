/* Which line of a file's old text is which line of its new one.
 *
 * A line that each text has only once is the same line, wherever it has moved. So are equal lines next to such a pair.
 * The same is done again between the pairs. What is left has been edited: an edit is a run of new lines, with the old
 * ones that stood in its place. Its lines are a pair only if there is one on each side. */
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

/* Both are marks. The answer is remembered, since many regions share a file. For the main thread only. */
TextChange text_change(Name old, Name new);
