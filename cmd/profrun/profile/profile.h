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
    GrowthOrder order;  /* for LIMIT_GROWTH, instead of `amount` */
} Limit;
typedef VECTOR(Limit) Limits;

/* FILE:FIRST-LAST */
typedef struct {
    LocatedText written;
    const char *file;
    int64_t first, last;
} LineRange;
typedef VECTOR(LineRange) LineRanges;

/* A region with `lines` has the kind REGION_FUNCTIONS, although it covers only some of each function's code. One region
 * of the kind REGION_TESTS stands for all the tests that a suite runs. */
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
    /* No profile key sets the remaining fields. */
    const char *group; /* the region whose `each` made this one; or NULL */
    const Hook *hooks; /* the suite's hooks, for REGION_TESTS; or NULL */
    /* The region is a whole test program, measured from `main`. The `main` of a tool, such as a shell, does not
     * count. */
    bool is_from_main;
} Region;
typedef VECTOR(Region) Regions;

typedef struct {
    LocatedText name;
    LocatedTexts command, args;
    Strings env;
    LocatedText input, cwd;
    int64_t size; /* if the key `sizes` made this case; or 0 */
} Case;

/* The prefix that is put before the suite's name for a test, to make the name of the test's region. */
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
    const char *empty_file; /* the path of an empty file among `files`; or NULL */
    Strings files;          /* the profile's file, and those that it extends */
    uint64_t digest;        /* a hash of those files' contents */
    Regions regions;
    /* The names given with -r, if they cannot be resolved until the program's tests or functions are known. */
    Strings chosen;
    /* A region whose names match nothing is left out, and is not an error, as for the base of --against. */
    bool is_lenient;
    /* The next two are for the runs of --against. `keeps_inputs` asks the engine which files the program reads. */
    bool keeps_inputs;
    TreeCopy copy; /* the copy of the work tree that is measured; zeroed for the base */
    LocatedText harness;
    bool is_build_implied;    /* `build` comes from the runner, and not from the user */
    bool has_functions_asked; /* -f was given; with a `harness`, its functions are measured in each test */
    bool omits_test_regions;  /* -f was given with a `harness`, so the tests' own regions are not expected */
    Choice one_process;
    int64_t warm_up; /* -1 when absent */
    /* The next four are for a test program that a runner, such as ctest, lists. */
    bool is_of_runner;
    const char *test_prefix; /* put before the names of a suite's tests */
    Table test_prefixes;     /* a TestPrefix for each test that has a different prefix */
    double runner_timeout;   /* in seconds without valgrind; or 0 */
    LocatedTexts configure;  /* no key sets it: a command that comes before `build` */
    LocatedTexts build;
    LocatedTexts toggle_collect;
    StartMode start;
    LocatedTexts start_functions;
    Choice collect_atstart, children, reproducible, fixed_random, inner, leads_with_heap;
    bool is_inner_implied; /* `inner` comes from the choice of engine, and not from the user */
    LocatedTexts skipped_children, passed_env, own_code;
    unsigned events, detail, separate;
    bool keeps_arenas; /* no key sets it: `reproducible` must not limit malloc's arenas */
    int64_t stacks;    /* -1 when absent */
    int64_t entry_depth, max_dumps;
    LocatedTexts command;
    VECTOR(Case) cases;
    VECTOR(int64_t) sizes; /* in increasing order */
    Place sizes_place;
    Strings env; /* NAME=VALUE, or NAME alone to remove it */
    LocatedText input, cwd;
    double timeout; /* seconds; 0 for none */
    Limits limits;
    int64_t ignored_rise; /* `ignore-below`: a smaller rise never exceeds a relative limit */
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
/* The working folder of a case, or of the program if `chosen` is NULL. Its `text` is NULL for the current folder. */
LocatedText folder_of_case(const Profile *profile, const Case *chosen);
/* The case's own `command`, if it has one, followed by its `args`. */
LocatedTexts words_of_case(Arena *arena, const Case *chosen);
/* Replaces the region of the same name, if there is one. */
void profile_set_region(Arena *arena, Profile *profile, Region region);
/* Whether its regions depend on the program: it has `harness` or `each`. */
bool profile_has_open_regions(const Profile *profile);
/* Keeps only the named regions, and those of the named groups. If the profile has no regions, each name becomes a
 * marker region. */
bool profile_select_regions(Arena *arena, Profile *profile, Strings names, Error *error);
