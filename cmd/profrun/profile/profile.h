/* A checked profile. Whatever the user wrote remembers its place, for later errors. */
#pragma once

#include "base/files.h"
#include "base/intern.h"
#include "base/table.h"
#include "base/units.h"
#include "profile/growth_order.h"

enum { PROFILE_FORMAT = 1, MAX_REGIONS = 1000, MAX_CASES = 10000, MAX_WARM_UP = 10000 };

#define SIZE_PLACEHOLDER "{size}"

/* Text that the user wrote, with its place. `text` is NULL when the key is absent. */
typedef struct {
    const char *text;
    Place place;
} LocatedText;
typedef VECTOR(LocatedText) LocatedTexts;

typedef enum { UNSET, NO, YES } Choice;

typedef struct {
    LocatedText subject; /* as written */
    enum { LIMIT_TOTAL, LIMIT_PER_CALL, LIMIT_CALLS, LIMIT_FUNCTION_CALLS, LIMIT_GROWTH } kind;
    const char *name;  /* the event, or the function; for growth, "" means the first event */
    const char *bound; /* as written */
    bool relative;
    long double amount; /* a percentage if relative */
    Unit unit;          /* if one was written */
    GrowthOrder order;  /* of growth, in the place of an amount */
} Limit;
typedef VECTOR(Limit) Limits;

/* FILE:FIRST-LAST */
typedef struct {
    LocatedText written;
    const char *file;
    int64_t first, last;
} LineRange;
typedef VECTOR(LineRange) LineRanges;

/* A region of `lines` is one of functions, whose members are parts of functions. One of tests stands for all those that
 * a suite runs. */
typedef enum { REGION_PROGRAM, REGION_FUNCTIONS, REGION_WINDOW, REGION_MARKER, REGION_TESTS } RegionKind;

typedef enum { THREADS_AUTO, THREADS_OWN, THREADS_ALL } Threads;

typedef struct Hook Hook; /* see symbols/hooks.h */

typedef struct {
    LocatedText name;
    LocatedTexts functions, each, within, exclude, from, to;
    LocatedText object, marker;
    LineRanges lines;
    Choice optional, inlined;
    Threads threads;
    int64_t skip, count; /* a count of 0 keeps every call */
    Limits limits;
    /* No key sets these. */
    const char *group; /* the region whose `each` made this one; or NULL */
    const Hook *hooks; /* of a suite; or NULL */
    bool is_from_main; /* a test that is a program. The `main` of a tool, such as a shell, is not meant.
                        */
} Region;
typedef VECTOR(Region) Regions;

typedef struct {
    LocatedText name;
    LocatedTexts command, args;
    Strings env;
    LocatedText input, cwd;
    int64_t size; /* if `sizes` has made it; or 0 */
} Case;

/* What comes before the suite's name for a test, in that of its region. */
typedef struct {
    Name test;
    const char *prefix;
} TestPrefix;

enum { EVENT_CACHE = 1, EVENT_BRANCHES = 2, EVENT_SYSCALLS = 4, EVENT_BUS = 8, EVENT_HEAP = 16 };
enum { DETAIL_INSTRUCTIONS = 1, DETAIL_JUMPS = 2 };
enum { SEPARATE_THREADS = 1, SEPARATE_PROCESSES = 2, SEPARATE_CALLS = 4 };

typedef enum { START_AUTO, START_YES, START_NO, START_AT_FUNCTION } StartMode;

typedef struct {
    const char *name;
    const char *empty_file; /* the profile's, or one that it extends, if that holds nothing; or NULL */
    Strings files;          /* its own, and those that it extends */
    uint64_t digest;        /* of those */
    Regions regions;
    Strings chosen;  /* the names of -r, where only the program can tell what they mean */
    bool is_lenient; /* for the base of --against: a region whose names it lacks is left out */
    /* These two are for the sides of --against. The first asks the engine which files the program reads. */
    bool keeps_inputs;
    TreeCopy copy;
    LocatedText harness;
    bool is_build_implied;    /* by the runner, and not written */
    bool has_functions_asked; /* by -f; with a `harness`, they are measured in each test */
    bool has_harness_aside;   /* for those, so the run is meant to lack the tests' own regions */
    Choice one_process;
    int64_t warm_up; /* -1 when absent */
    /* These four are for a test of a runner's. The last is in seconds without valgrind, or 0. */
    bool is_of_runner;
    const char *test_prefix; /* of the names of a suite's tests */
    Table test_prefixes;     /* TestPrefix, for those that have another */
    double runner_timeout;
    LocatedTexts configure; /* no key sets it: a command that comes before `build` */
    LocatedTexts build;
    LocatedTexts toggle_collect;
    StartMode start;
    LocatedTexts start_functions;
    Choice collect_atstart, children, reproducible, fixed_random, inner, leads_with_heap;
    bool is_inner_implied; /* by the engine that was chosen, and not written */
    LocatedTexts skipped_children, passed_env, own_code;
    unsigned events, detail, separate;
    bool keeps_arenas; /* no key sets it: `reproducible` is to leave malloc its arenas */
    int64_t stacks;    /* -1 when absent */
    int64_t entry_depth, max_dumps;
    LocatedTexts command;
    VECTOR(Case) cases;
    VECTOR(int64_t) sizes; /* rising */
    Place sizes_place;
    Strings env; /* NAME=VALUE, or NAME alone to remove it */
    LocatedText input, cwd;
    double timeout; /* seconds; 0 for none */
    Limits limits;
    int64_t ignored_rise; /* a smaller one exceeds no relative limit */
    LocatedText output_dir, output_name;
    int64_t keep; /* 0 keeps every run */
    LocatedText engine, valgrind_path;
    LocatedTexts valgrind_args;
} Profile;

/* The profile of a run without -p. */
Profile profile_default(void);
bool profile_has_limits(const Profile *profile);

static inline bool profile_counts_heap(const Profile *profile)
{
    return (profile->events & EVENT_HEAP) || profile->leads_with_heap == YES;
}

RegionKind region_kind(const Region *region);
Strings regions_that_name_code(Arena *arena, const Profile *profile);
/* The folder that a case runs in, or with NULL the program. It has no text for the current one. */
LocatedText folder_of_case(const Profile *profile, const Case *chosen);
/* The words that a case adds to the command, or has in its place. */
LocatedTexts words_of_case(Arena *arena, const Case *chosen);
/* Replaces the region of the same name, if there is one. */
void profile_set_region(Arena *arena, Profile *profile, Region region);
/* Whether its regions depend on the program: it has `harness` or `each`. */
bool profile_has_open_regions(const Profile *profile);
/* Leaves only the named regions, and those of the named groups. Where the profile has none, the names are markers. */
bool profile_select_regions(Arena *arena, Profile *profile, Strings names, Error *error);
