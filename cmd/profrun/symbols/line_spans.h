/* From source lines to their code: what the line table gives to them, wherever it was inlined, and all that was
 * inlined at them. */
#pragma once

#include "symbols/spans.h"

/* Adds the code in `only`, or else in the user's own files. It is an error, with the reason, if there is none, or if
 * the file's name fits several. */
bool line_spans_resolve(Arena *arena, const Program *program, const Object *only, const LineRange *lines, Spans *spans,
                        Error *error);
