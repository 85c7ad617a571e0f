/* All that is known of one region after a run. An engine makes it, and the same struct is stored, gathered, judged,
 * shown and kept in a baseline. result_json.h is its only reader and writer; profrun-run(5) describes each field. */
#pragma once

#include "analysis/outline.h"
#include "base/caveats.h"
#include "costs/interval.h"
#include "costs/tally.h"
#include "store/fingerprint.h"
#include "store/method.h"

/* The three spreads below describe the first event only. */
typedef struct {
    Count min, median, max;
    Count most_expensive; /* which call that was; 0 if calls were not counted separately */
} CallSpread;

typedef struct {
    Count count; /* 0 unless the region is merged */
    Count min, max, slowest;
    double mean;
} RankSpread;

typedef struct {
    Count runs; /* 0 without --repeat */
    Count min, max;
    double percent;
    Strings varying;   /* the functions whose cost varied */
    Interval interval; /* for times only; the totals and the file are then the median run's */
} RepeatSpread;

typedef struct {
    /* Which region it is. All but the name are NULL where they do not apply, or are not known. */
    const char *name;        /* with a case, "CASE/REGION" */
    const char *measured_as; /* not stored: the engine's name for the region, if it differs */
    Name program;            /* see program_identity */
    Name case_name;
    Name group;   /* the region whose `each` made it */
    Name harness; /* the suite whose test it is */
    int64_t size; /* of its case, if `sizes` made that; or 0 */
    bool optional;

    /* The figures. The tally has its costs only inside an engine or a gathering; other code loads them from the
     * region's file. */
    Events events;
    Count totals[MAX_EVENTS];
    Tally tally;
    CallSpread per_call;
    RankSpread ranks;
    RepeatSpread repeat;
    Outline outline; /* empty in a run, until outlines.h fills it in */

    /* How far the figures can be trusted. */
    Caveats caveats;
    const char *why_empty; /* NULL if it measured something */
    const char *accuracy;  /* NULL, or a sentence that says how the figures were estimated */
    bool inner_calls_are_bounds, inner_calls_are_unknown;
    bool lacks_aliases; /* its functions may have other names than those that are stored */
    bool is_inlining_unknown;
    Strings inlined; /* "f into g" */

    /* How the figures were measured. */
    Method method;
    Fingerprint fingerprint;

    Strings files;    /* relative to the run folder; the main file comes first */
    const char *path; /* not stored: the path of the main file; NULL if there is none */
} Result;
typedef VECTOR(Result) Results;

/* A result as the key of a table. The name is its result_key. */
typedef struct {
    Name program, name;
} ResultIdentity;

/* A program's file name, without the hash that cargo adds. */
Name program_identity(const char *path);
/* Its name in the profile, without the case. */
const char *result_own_name(const Result *result);
/* Its name as a baseline has it, by which it is matched. */
Name result_key(const Result *result);
/* A unique label for each result: its name, or "NAME (PROGRAM)" if several programs have a region of that name. */
Strings results_labels(Arena *arena, Results results);
/* One of the result's caveats, labelled with its region and case so that it can be listed with those of other
 * results. */
Caveat result_caveat(Arena *arena, const Result *result, const Caveat *caveat);
/* Sets its events and totals from its tally's costs. */
void result_total_up(Result *result);
/* The options for computing the result's own lines. */
OwnOptions result_own_options(const Result *result, const OwnCode *own, NameFilter hidden);

/* Whether the names given with -r select the result; an empty list selects every result. A name can match the result's
 * full name, its name without the case, its case or its group. The names that match are added to `matched`. */
bool result_is_chosen(Arena *arena, const Result *result, Strings names, Strings *matched);

/* Whether the result is of a test that a runner listed. Such a result has the runner's name as its program. */
static inline bool result_is_of_runner(const Result *result)
{
    return result->harness && result->harness == result->program;
}

/* Whether it measured nothing, though it is not optional. */
static inline bool result_failed(const Result *result)
{
    return result->why_empty && !result->optional;
}

/* Whether inlined copies of its functions are in the totals. */
static inline bool result_counts_copies(const Result *result)
{
    return method_is(&result->method, METHOD_COPIES, COUNTED);
}

#define ONLY_REAL_CALLS "without debug information, only real calls were counted, and no inlined copy"
#define TRACED_TIME "a traced time, which includes the engine's work at each inner call"

static inline bool result_is_traced(const Result *result)
{
    return method_is_traced(&result->method);
}

static inline bool result_has_only_copies(const Result *result)
{
    return result->tally.calls == 0 && result->tally.in_copies[0] > 0;
}

/* Whether the calls of its functions are known, and exact. */
static inline bool result_counts_inner_calls(const Result *result)
{
    return !result->inner_calls_are_bounds && !result->inner_calls_are_unknown &&
           !leading_traits(&result->events).is_sparse;
}
