/* A profile's regions, with their names resolved in one program. Every name of a region has matched something, or
 * resolving has failed. */
#pragma once

#include "symbols/doubts.h"

typedef struct {
    const Region *region;
    RegionKind kind;
    const Object *object;
    bool whole_object; /* `object` with no `functions` */
    Entries functions, within, exclude, from, to;
    Entries run_by_loader; /* of a whole library: these run whether or not the program calls it */
} Target;

/* A function whose calls have a limit. */
typedef struct {
    const char *name;
    Strings aliases; /* what else a profiler may call it: its other symbols, or an IFUNC's implementations */
    bool is_found;   /* if not, the program may yet load it */
} Limited;

typedef struct {
    VECTOR(Target) regions;
    VECTOR(Limited) limited;
    Entries start; /* of instr-atstart: {function: NAME} */
    Doubts doubts;
    bool implicit; /* the profile has no regions, so `regions` is the whole program */
} Targets;

bool targets_resolve(Arena *arena, const Profile *profile, Program *program, Targets *targets, Error *error);
/* Whether only some of the region's calls, or each of them apart, are wanted. */
bool target_counts_calls(const Target *target, const Profile *profile);
