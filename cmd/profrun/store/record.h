/* The record of a finished run: all that run.json holds, as a type. profrun-run(5) describes each field.
 * record_json.h is its only reader and writer, and gate/health.h alone decides from it whether the run went well.
 *
 * A record is of one execution, or gathers others; see gathering.h. A baseline is read into one too, and fills only a
 * few fields. All its memory belongs to an arena. */
#pragma once

#include "store/aliases.h"
#include "store/result.h"
#include "symbols/changed_functions.h"

/* How the program ended. A zeroed one is a success. */
typedef struct {
    int code, signal;    /* at most one is not 0 */
    bool timed_out;      /* the program may still have exited with 0 */
    const char *stopped; /* why profrun ended it; or NULL */
    bool interrupted; /* a signal asked profrun to end while regions could still run; the program may have exited with 0
                       */
    bool lost_counts; /* to SIGKILL in any of its processes; or a case or a test left none */
} Ending;

/* A rank's place in its job, from 0, or a shard's, from 1. */
typedef struct {
    bool is_set;
    int64_t index, size; /* a size of 0 is not known */
} Ordinal;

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

/* A file that the program opened to read, as it first found it. The figures are 0 if there was none. */
typedef struct {
    Name path;
    int64_t size, modified; /* the second in nanoseconds since 1970 */
    Name digest;            /* of its content, if a kept base depends on that; or NULL */
} Input;

#define INPUTS TABLE(Name, Input)

typedef struct {
    const char *profrun_version, *profile, *finished; /* NULL for a bare callgrind file */
    Strings command;
    Ending ending;
    double seconds; /* negative in a gathering */
    EngineRecord engine;
    Strings engine_files;
    Strings links; /* see views.h */
    Instrumentation instrumentation;
    Aliases aliases;
    OwnCode own_code;
    Table sources;            /* SourceText, of the files that ran in its regions and are no library's */
    Strings objects;          /* its program, and the libraries that are not the system's */
    Table inputs;             /* only on the sides of --against, and where the engine sees them */
    ChangedFunctions changed; /* since what it was compared with */
    Strings unmeasured;       /* sentences on what its regions do not cover */
    Ordinal rank, shard;
    Indexes missing; /* the ranks or shards that `merge` did not find */
    bool has_cases;  /* a shard may have been given none */
    VECTOR(CaseRecord) cases;
    const char *harness; /* the suite whose tests its regions are; or NULL */
    Strings failed_tests;
    bool is_selection; /* it was asked for only some regions, cases or tests */
    bool is_merged;
    const char *base_commit; /* if it is the base of --against; or NULL */
    const char *conditions;  /* of a base that may be used again: see run/against/conditions.h; or NULL */
    Results regions;
    Caveats caveats; /* of the whole run. A loss is not among them, but with each region that it affects. */
} Record;

/* One with no regions yet, stamped with this version and the time. */
Record record_new(Arena *arena, const char *profile);
/* If two objects have a file in different states, neither is known. */
void record_add_source(Arena *arena, Record *record, SourceText source);
/* The earliest state of a file stays. */
void inputs_add(Arena *arena, Table *inputs, Input input);
/* Its own caveats and its regions', each under the region's name in this record. */
Caveats record_caveats(Arena *arena, const Record *record);
/* The same, told. */
Strings record_warnings(Arena *arena, const Record *record);
/* Whether it is meant to lack regions. */
static inline bool record_is_selection(const Record *record)
{
    return record->is_selection || record->shard.is_set;
}

static inline bool record_has_sizes(const Record *record)
{
    return record->regions.count && record->regions.items[0].size;
}

/* Whether it is one rank of several. */
static inline bool record_is_one_rank(const Record *record)
{
    return record->rank.is_set && record->rank.size != 1;
}

/* The names in its folder that a record lays claim to. */
Strings record_files(Arena *arena, const Record *record);

/* Whether the program ran to its end, and exited with 0. */
bool ending_is_clean(Ending ending);
/* Whether it failed, and lost its counts too. */
bool ending_is_ruined(Ending ending);
/* Whether it is ruined or was interrupted. Such a run never replaces one that is not. */
bool ending_is_cut_short(Ending ending);
/* The first failure of each kind stays. */
void ending_add(Ending *gathered, Ending member);

/* "the base 1a2b3c4" */
const char *base_title(Arena *arena, const char *commit);
