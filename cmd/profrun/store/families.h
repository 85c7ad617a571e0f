/* A family is one region at several sizes: the cases of `sizes`, or a suite's tests such as BM_sort/1024. */
#pragma once

#include "analysis/growth.h"
#include "store/stored_run.h"

typedef struct {
    int64_t size;
    const Result *result;
} Sized;

typedef struct {
    Name name;
    VECTOR(Sized) members; /* by size */
} Family;
typedef VECTOR(Family) Families;

Families families_of(Arena *arena, const Record *record);
/* Says why the family's sizes cannot show an order of growth, and what to change. NULL if they can. */
const char *why_sizes_fall_short(Arena *arena, const Family *family);
/* Fits an order of growth to `event`, or to the first event if that is NULL. It fails only if a file cannot be read or
 * lacks the event; any other problem is reported in `growth->problem`. */
bool family_growth(Arena *arena, const StoredRun *run, const Family *family, const char *event, Growth *growth,
                   Error *error);
/* The source text of the line's file, or NULL if the run has not recorded that file. */
const SourceText *growing_line_source(const StoredRun *run, const GrowingLine *line);
/* Whether a test of that name may be a member of the family. */
bool is_family_of_test(const char *family, const char *test);

static inline const Result *largest_member(const Family *family)
{
    return family->members.items[family->members.count - 1].result;
}
