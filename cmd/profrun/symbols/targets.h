/* A target is a region with its names resolved in one program. Normally, resolving fails if a name matches nothing.
 * There are two exceptions. Under a lenient profile, a region that needs such a name is left out. And if child programs
 * are searched as they start, the name may match in one of them later. */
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
    bool counts_copies;                 /* inlined copies of its `functions` count, if there are any */
    Strings copied;                     /* the names of the functions whose copies are in `member_spans` */
    Strings inlined;                    /* "f into g", sorted, for all of its names */
    Entries run_by_loader;              /* for a whole library: the functions that run even if nothing calls it */
    Hooks hooks;                        /* for REGION_TESTS */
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
    bool searches_children;            /* names are also looked up in every program that the run starts */
    VECTOR(Unfound) unfound;
    bool implicit; /* the profile has no regions, so the one target is the whole program */
    Table names;   /* row N holds the name of region N */
} Targets;

/* `abilities` are the engine's. */
bool targets_resolve(Arena *arena, const Profile *profile, Program *program, Abilities abilities, Targets *targets,
                     Error *error);
/* For use when `searches_children` is set. Resolves the regions of `known` again, in an object that appeared during the
 * run. */
bool targets_resolve_in(Arena *arena, const Profile *profile, const Targets *known, const Object *object,
                        Targets *found, Error *error);
bool targets_lack(const Targets *targets, const LocatedText *name);
/* NULL if no region of the profile has that name, as for a test or a marker that it does not list. */
const Target *targets_find(const Targets *targets, const char *name);
/* Whether the region's calls must be numbered: for `skip`, `count` or `separate: calls`. */
bool target_counts_calls(const Target *target, const Profile *profile);

/* Whether the region counts the work of every thread while it is open. */
static inline bool target_spans_threads(const Target *target)
{
    return target->kind == REGION_WINDOW ||
           (target->kind == REGION_FUNCTIONS && target->region->threads == THREADS_ALL);
}

static inline bool target_excludes(const Target *target)
{
    return target->exclude.count || target->excluded_spans.hosts.count;
}

/* Whether the region is the whole program with nothing excluded, so that its total does not depend on tracking
 * calls. */
static inline bool target_is_whole(const Target *target)
{
    return target->kind == REGION_PROGRAM && !target_excludes(target);
}

/* Indexes the lists of functions that have a role in the region. List 0 is its `functions`. */
enum { TARGET_GROUPS = 8 };
Entries target_group(const Target *target, size_t index);
