/* A record is the contents of a finished run's run.json, as a struct. profrun-run(5) describes each field. Only
 * record_json.h reads and writes records, and only gate/health.h decides from a record whether the run went well.
 *
 * A record describes one execution, or several that were joined; see gathering.h. A baseline is also read into a
 * record, and fills only a few fields. All of a record's memory belongs to an arena. */
#pragma once

#include "store/aliases.h"
#include "store/result.h"
#include "symbols/changed_functions.h"

/* How the program ended. A zeroed Ending means success. */
typedef struct {
    int code, signal;    /* at most one is not 0 */
    bool timed_out;      /* the program may still have exited with 0 */
    const char *stopped; /* why profrun ended it; or NULL */
    /* A signal told profrun to stop while regions could still run. The program may still have exited with 0. */
    bool interrupted;
    bool lost_counts; /* SIGKILL ended a process that held counts, or a case or a test left none */
} Ending;

/* The index of a rank in its job, from 0, or of a shard, from 1. */
typedef struct {
    bool is_set;
    int64_t index, size; /* size is 0 if it is not known */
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

/* A file that the program opened for reading, as it was when first opened. The numbers are 0 if it did not exist. */
typedef struct {
    Name path;
    int64_t size, modified; /* `modified` is in nanoseconds since 1970 */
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
    Table sources;            /* a SourceText for each non-library source file that ran in a region */
    Strings objects;          /* its program, and the libraries that are not the system's */
    Table inputs;             /* only on the sides of --against, and where the engine sees them */
    ChangedFunctions changed; /* the functions that changed since the base or baseline */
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
    Caveats caveats; /* about the whole run; a loss is stored with each region that it affects */
} Record;

/* A record with no regions yet, stamped with profrun's version and the current time. */
Record record_new(Arena *arena, const char *profile);
/* If two objects were built from different versions of a file, the file's text becomes unknown. */
void record_add_source(Arena *arena, Record *record, SourceText source);
/* If a file is added twice, the entry with the earlier modification time is kept. */
void inputs_add(Arena *arena, Table *inputs, Input input);
/* The run's caveats and those of its regions. The latter carry the region's full name, including its case. */
Caveats record_caveats(Arena *arena, const Record *record);
/* The same caveats as sentences, one for each cause. */
Strings record_warnings(Arena *arena, const Record *record);
/* Whether the run is a selection: it deliberately covers only some regions, cases or tests. */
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

/* The names of the files and subfolders that belong to the run. */
Strings record_files(Arena *arena, const Record *record);

/* Whether the program ran to its end, and exited with 0. */
bool ending_is_clean(Ending ending);
/* Whether the program failed, and its counts were lost too. */
bool ending_failed_without_counts(Ending ending);
/* Whether the run was interrupted, or failed and lost its counts. Such a run never replaces a complete run. */
bool ending_is_cut_short(Ending ending);
/* Merges a member's ending into `gathered`, keeping the first failure of each kind. */
void ending_add(Ending *gathered, Ending member);

/* "the base 1a2b3c4" */
const char *base_title(Arena *arena, const char *commit);
