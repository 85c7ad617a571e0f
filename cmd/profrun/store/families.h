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
/* Why its sizes can show no order, and what to change; or NULL. */
const char *why_sizes_fall_short(Arena *arena, const Family *family);
/* `event` is NULL for the first. It fails only if a file cannot be read, or lacks the event. */
bool family_growth(Arena *arena, const StoredRun *run, const Family *family, const char *event, Growth *growth,
                   Error *error);
/* NULL if the run knows nothing of its file. */
const SourceText *growing_line_source(const StoredRun *run, const GrowingLine *line);
/* Whether a test of that name may be a member of the family. */
bool is_family_of_test(const char *family, const char *test);

static inline const Result *largest_member(const Family *family)
{
    return family->members.items[family->members.count - 1].result;
}
