/* The record of a finished run: all that run.json holds, as a type. profrun-run(5) describes each field.
 * record_json.h is its only reader and writer, and gate/verdict.h alone decides from it whether the run went well.
 *
 * A record is of one execution, or gathers others: a profile's cases, a suite's tests, or the ranks and shards that
 * `merge` joins. Gathering never loses a failure: whatever went wrong in a member shows in the whole. All its memory
 * belongs to an arena. */
#pragma once

#include "analysis/own_lines.h"
#include "costs/interval.h"
#include "engines/measurement.h"
#include "store/aliases.h"
#include "store/fingerprint.h"

/* How the program ended. A zeroed one is a success. */
typedef struct {
    int code, signal;    /* at most one is not 0 */
    bool timed_out;      /* the program may still have exited with 0 */
    const char *stopped; /* why profrun ended it; or NULL */
    bool lost_counts;    /* to SIGKILL, in any of its processes */
} Ending;

/* A rank's place in its job, from 0, or a shard's, from 1. */
typedef struct {
    bool is_set;
    int64_t index, size; /* a size of 0 is not known */
} Ordinal;

/* These two are of the first event. */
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
    const char *name;
    const char *group; /* the region whose `each` made it; or NULL */
    Count calls;       /* or UNKNOWN_CALLS */
    Events events;
    Count totals[MAX_EVENTS];
    Count estimated;
    Strings files;         /* inside the run folder; its own comes first */
    const char *why_empty; /* NULL if it measured something */
    bool optional, is_upper_bound, inner_calls_are_bounds;
    const char *accuracy; /* NULL for measured figures; or what else they are */
    Strings inlined;      /* "f into g" */
    bool is_inlining_unknown;
    bool counts_copies;          /* inlined copies of its functions are in the totals */
    Count in_copies[MAX_EVENTS]; /* the totals less these are what its calls cost */
    CallSpread per_call;
    RankSpread ranks;
    RepeatSpread repeat;
    const char *path;  /* not stored: where stored_run_open found its own file; NULL if it has none */
    Name file_warning; /* not stored: what stored_run_load found amiss in that; or NULL */
} RegionRecord;

typedef struct {
    const char *name, *folder;
    int status; /* as a shell gives it */
} CaseRecord;

typedef struct {
    const char *name, *version; /* NULL if they are not known */
    Strings command;            /* none in a gathering of cases */
} EngineRecord;

typedef struct {
    const char *began, *reason; /* NULL where the engine has no instrumentation to switch */
    int64_t switches;
} Instrumentation;

typedef VECTOR(int64_t) Indexes;

typedef struct {
    const char *profrun_version, *profile, *finished; /* NULL for a bare callgrind file */
    Strings command;
    Ending ending;
    double seconds; /* negative in a gathering */
    EngineRecord engine;
    Strings engine_files;
    Strings links; /* see views.h */
    Instrumentation instrumentation;
    Fingerprint fingerprint;
    Aliases aliases;
    OwnCode own_code;
    Ordinal rank, shard;
    Indexes missing; /* the ranks or shards that `merge` did not find */
    bool has_cases;  /* a shard may have been given none */
    VECTOR(CaseRecord) cases;
    const char *harness; /* the suite whose tests its regions are; or NULL */
    Strings failed_tests;
    bool is_selection;            /* it was asked for only some regions, cases or tests */
    const char *base_commit;      /* if it is the base of --against; or NULL */
    VECTOR(RegionRecord) regions; /* with cases, each is named "CASE/REGION" */
    Strings warnings;
} Record;

/* One with no regions yet, stamped with this version and the time. */
Record record_new(Arena *arena, const char *profile);
/* Takes over what the runs of a gathering have in common, where the gathering does not know it yet. */
void record_adopt_setup(Record *gathering, const Record *member);
/* `of_case` is NULL if the case left no record. Its memory must last as long as the gathering's. */
void record_add_case(Arena *arena, Record *gathering, CaseRecord listed, const Record *of_case);
/* The names in its folder that a record lays claim to. */
Strings record_files(Arena *arena, const Record *record);

Ending ending_of(const Measurement *measurement);
/* Whether the program ran to its end, and exited with 0. */
bool ending_is_clean(Ending ending);
/* Whether it failed, and lost its counts too. Such a run takes no other's place. */
bool ending_is_ruined(Ending ending);
/* The first failure of each kind stays. */
void ending_add(Ending *gathered, Ending member);

/* For the lines of one of its regions. */
OwnOptions record_own_options(const Record *record, const RegionRecord *region, NameFilter hidden);
/* "the base 1a2b3c4" */
const char *base_title(Arena *arena, const char *commit);
