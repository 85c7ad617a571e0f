/* What is compared between builds: each function's self cost, calls and lines, under names that stay
 * the same from one build to the next. A baseline stores exactly this. */
#pragma once

#include "analysis/own_lines.h"
#include "analysis/summary.h"
#include "costs/metric.h"

typedef struct {
    Name file; /* its last part only */
    int64_t line;
    Count *self;
    LedTo led_to; /* of an own line */
} OutlineLine;

typedef struct {
    Name name;
    Name file; /* its last part only */
    Count calls;
    Count *self;
    VECTOR(OutlineLine) lines; /* by file and line */
} OutlineFunction;
typedef VECTOR(OutlineFunction) OutlineFunctions; /* by name and file */

typedef struct {
    OutlineFunctions functions;
    bool has_few_lines; /* as a baseline keeps them: only those in the files of its own lines */
    /* These two are empty unless it has source frames, and the first also if nothing is inlined. An own function's
     * `self`, and that of its lines, includes the library code under it. */
    OutlineFunctions source_functions, own_functions;
    const OutlineFunctions *rows; /* what a diff lists instead of `functions`; or NULL */
} Outline;

/* What an outline calls a function, that of an own line, and a file. */
Name outline_name(Name function, Name object);
Name own_outline_name(const OwnLine *line);
Name outline_file(Name path);

/* Functions, files or objects. Functions without a symbol count as one for each object.
 * With `is_inclusive`, that cost stands in `self`, and there are no lines. */
OutlineFunctions outline_functions(Arena *arena, const Costs *costs, Grouping grouping, bool is_inclusive);
OutlineFunctions outline_own_functions(Arena *arena, const Costs *costs, OwnOptions options);
/* Adds the files of its own lines to a table of Names. */
void outline_own_files(Arena *arena, const Outline *outline, Table *files);
void outline_sort(OutlineFunctions functions);
