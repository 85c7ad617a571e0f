/* All that is known of one region after a run. An engine makes it, and the same struct is stored, gathered, judged,
 * shown and kept in a baseline. result_json.h is its only reader and writer; profrun-run(5) describes each field. */
#pragma once

#include "analysis/outline.h"
#include "base/caveats.h"
#include "costs/interval.h"
#include "costs/tally.h"
#include "store/fingerprint.h"
#include "store/method.h"

/* These three are of the first event. */
typedef struct {
    Count min, median, max;
    Count most_expensive; /* the number of that call; 0 if calls were not kept apart */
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
    Strings varying;   /* functions */
    Interval interval; /* only of a time. The region's totals and file are then those of the median run. */
} RepeatSpread;

typedef struct {
    /* Which region it is. All but the name are NULL where they do not apply, or are not known. */
    const char *name;        /* with a case, "CASE/REGION" */
    const char *measured_as; /* not stored: the engine's name for it, if that was another */
    Name program;            /* see program_identity */
    Name case_name;
    Name group;   /* the region whose `each` made it */
    Name harness; /* the suite whose test it is */
    int64_t size; /* of its case, if `sizes` made that; or 0 */
    bool optional;

    /* Its figures. The tally has costs only while an engine or a gatherer holds it; the others load the file. */
    Events events;
    Count totals[MAX_EVENTS];
    Tally tally;
    CallSpread per_call;
    RankSpread ranks;
    RepeatSpread repeat;
    Outline outline; /* empty in a run, until outlines.h fills it in */

    /* How far they can be trusted. */
    Caveats caveats;
    const char *why_empty; /* NULL if it measured something */
    const char *accuracy;  /* NULL for measured figures; or what else they are */
    bool inner_calls_are_bounds, inner_calls_are_unknown;
    bool lacks_aliases; /* its functions may have other names than those that are stored */
    bool is_inlining_unknown;
    Strings inlined; /* "f into g" */

    /* How they came about. */
    Method method;
    Fingerprint fingerprint;

    Strings files;    /* inside the run folder; its own comes first */
    const char *path; /* not stored: where its own file was found; NULL if it has none */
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
/* What tells each from the others: its name, or "NAME (PROGRAM)" where several programs have that name. */
Strings results_labels(Arena *arena, Results results);
/* One of its caveats, as it is told among those of other regions and cases. */
Caveat result_caveat(Arena *arena, const Result *result, const Caveat *caveat);
/* Sets its events and totals from its tally's costs. */
void result_total_up(Result *result);
/* For its lines. */
OwnOptions result_own_options(const Result *result, const OwnCode *own, NameFilter hidden);

/* Whether these names of -r choose it, as no names at all do. It is also meant by its own name, its case and its group.
 * `matched` gets those that mean it. */
bool result_is_chosen(Arena *arena, const Result *result, Strings names, Strings *matched);

/* Whether it is of a test that a runner has listed. Those all have the runner for their program. */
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
