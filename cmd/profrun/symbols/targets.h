/* A profile's regions, with their names resolved in one program. Every name of a region has matched something, or
 * resolving has failed. Under a lenient profile, a name may match nothing, and a region that needs it is left out.
 * Where other programs are searched as they run, a name may match nothing yet. */
#pragma once

#include "symbols/doubts.h"
#include "symbols/hooks.h"
#include "symbols/spans.h"

typedef struct {
    const Region *region;
    RegionKind kind;
    const Object *object;
    bool whole_object; /* `object` with no `functions` */
    Entries functions, within, exclude, from, to;
    Spans member_spans, excluded_spans; /* `lines`, and the inlined copies that count */
    bool counts_copies;                 /* of its `functions`, if there are any */
    Strings copied;                     /* the functions that those are copies of */
    Strings inlined;                    /* "f into g", sorted, for all of its names */
    Entries run_by_loader;              /* of a whole library: these run whether or not the program calls it */
    Hooks hooks;                        /* of a suite */
} Target;

/* A function whose calls have a limit. */
typedef struct {
    const char *name;
    Strings aliases; /* what else a profiler may call it: its other symbols, or an IFUNC's implementations */
    bool is_found;   /* if not, the program may yet load it */
} Limited;

/* A name that has matched nothing so far. */
typedef struct {
    const LocatedText *name; /* in the profile */
    const Region *region;
    bool is_essential; /* without it, the region can measure nothing */
} Unfound;

typedef struct {
    bool sees_addresses;    /* it can tell an inlined copy from the function that holds it */
    bool searches_programs; /* it can take the functions of programs that turn up during the run */
} Abilities;

typedef struct {
    VECTOR(Target) regions;
    VECTOR(Limited) limited;
    Entries start; /* of instr-atstart: {function: NAME} */
    Doubts doubts;
    VECTOR(const Object *) unreadable; /* those whose debug information could not be searched for copies */
    bool searches_on;                  /* in every program that runs */
    VECTOR(Unfound) unfound;
    bool implicit; /* the profile has no regions, so `regions` is the whole program */
    Table names;   /* row N is that of region N */
} Targets;

/* `abilities` are the engine's. */
bool targets_resolve(Arena *arena, const Profile *profile, Program *program, Abilities abilities, Targets *targets,
                     Error *error);
/* For targets that search on: the same regions, with what their names match in a file that has turned up. */
bool targets_resolve_in(Arena *arena, const Profile *profile, const Targets *known, const Object *object,
                        Targets *found, Error *error);
bool targets_lack(const Targets *targets, const LocatedText *name);
/* NULL if no region of the profile has that name, as for a test or a marker that it does not list. */
const Target *targets_find(const Targets *targets, const char *name);
/* Whether only some of the region's calls, or each of them apart, are wanted. */
bool target_counts_calls(const Target *target, const Profile *profile);

/* Whether it takes the work of every thread while it is open. */
static inline bool target_spans_threads(const Target *target)
{
    return target->kind == REGION_WINDOW ||
           (target->kind == REGION_FUNCTIONS && target->region->threads == THREADS_ALL);
}

static inline bool target_excludes(const Target *target)
{
    return target->exclude.count || target->excluded_spans.hosts.count;
}

/* Whether it is all of the program, so that its total needs no call to be followed. */
static inline bool target_is_whole(const Target *target)
{
    return target->kind == REGION_PROGRAM && !target_excludes(target);
}

/* Every list of functions that has a role in the region. The first is its `functions`. */
enum { TARGET_GROUPS = 8 };
Entries target_group(const Target *target, size_t index);
