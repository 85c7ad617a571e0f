/* A profile's regions, with their names resolved in one program. */
#pragma once

#include <pthread.h>

#include "symbols/entries.h"
#include "symbols/inlines.h"

typedef struct {
    const Region *region;
    RegionKind kind;
    const Object *object;
    bool whole_object; /* `object` with no `functions` */
    Entries functions, within, exclude, from, to;
} Target;

typedef struct {
    VECTOR(Target) regions;
    Entries start; /* of instr-atstart: {function: NAME} */
    bool implicit; /* the profile has no regions, so `regions` is the whole program */
} Targets;

bool targets_resolve(Arena *arena, const Profile *profile, Program *program, Targets *targets, Error *error);
/* Whether only some of the region's calls, or each of them apart, are wanted. */
bool target_counts_calls(const Target *target, const Profile *profile);

/* A function that a region names, of which some calls are inlined. */
typedef struct {
    const Target *target;
    const char *name;
    Strings callers;
} Inlined;

/* Reading DWARF is slow, so it happens on a thread, while the program runs. */
typedef struct {
    Arena arena;
    const Program *program;
    const Targets *targets;
    VECTOR(Inlined) found; /* valid after inline_check_wait */
    pthread_t thread;
    bool running;
} InlineCheck;

void inline_check_start(InlineCheck *check, const Program *program, const Targets *targets);
/* Afterwards, release `arena`. */
void inline_check_wait(InlineCheck *check);
const char *inlined_warning(Arena *arena, const Inlined *inlined);
