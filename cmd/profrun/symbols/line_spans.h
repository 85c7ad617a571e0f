/* Finds the code of some source lines: the addresses that the line table assigns to them, in every inlined copy too,
 * and the code of all the calls that were inlined at those lines. */
#pragma once

#include "symbols/spans.h"

/* Adds the lines' code in `only`; or, if that is NULL, in the user's own files. Fails with an explanation if there is
 * no such code, or if the file's name matches several files. */
bool line_spans_resolve(Arena *arena, const Program *program, const Object *only, const LineRange *lines, Spans *spans,
                        Error *error);
