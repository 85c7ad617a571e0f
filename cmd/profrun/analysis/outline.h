/* An outline is what is compared between builds: each function's self cost, calls and lines, under names that stay the
 * same from one build to the next. A baseline stores exactly this. */
#pragma once

#include "analysis/own_lines.h"
#include "analysis/source_text.h"
#include "analysis/summary.h"
#include "costs/metric.h"

typedef struct {
    Name file; /* the base name only */
    int64_t line;
    Count *self;
    Count *inclusive;       /* of an own line, with all that it calls; or NULL */
    LedTo led_to;           /* of an own line */
    Name path;              /* only until it has its text; NULL in a library */
    const SourceText *text; /* of its file; NULL if nothing is known of that */
} OutlineLine;

typedef struct {
    Name name;
    Name file; /* the base name only */
    Count calls;
    Count *self;
    VECTOR(OutlineLine) lines; /* by file and line */
    bool has_copies;           /* of a source function: inlined copies of it ran, which `calls` lacks */
} OutlineFunction;
typedef VECTOR(OutlineFunction) OutlineFunctions; /* by name and file */

typedef struct {
    OutlineFunctions functions;
    bool has_few_lines; /* as a baseline keeps them: only those in the files of its own lines */
    /* Both are empty unless the region has source frames. `source_functions` is also empty if nothing is inlined. An
     * own function's `self`, and that of its lines, includes the library code under it. */
    OutlineFunctions source_functions, own_functions;
    const Table *texts;           /* of all the files of its run or baseline; or NULL */
    const OutlineFunctions *rows; /* what a diff lists instead of `functions`; or NULL */
} Outline;

/* The names that an outline gives to a function, to an own line's function, and to a file. */
Name outline_name(Name function, Name object);
Name own_outline_name(const OwnLine *line);
Name outline_file(Name path);

/* Makes a row for each function, file or object. An object's functions without symbols share one row. With
 * `is_inclusive`, `self` holds the inclusive cost, and there are no lines. */
OutlineFunctions outline_functions(Arena *arena, const Costs *costs, Grouping grouping, bool is_inclusive);
OutlineFunctions outline_own_functions(Arena *arena, const Costs *costs, OwnOptions options);
/* Adds the files of its own lines to a table of Names. */
void outline_own_files(Arena *arena, const Outline *outline, Table *files);
/* Points each line at the text of its file among a run's `texts`. */
void outline_find_texts(OutlineFunctions functions, const Table *texts);
/* The text shared by lines that have the same file name. NULL if they come from two files of that name. */
const SourceText *outline_text(const OutlineLine *lines, size_t count);
void outline_sort(OutlineFunctions functions);
