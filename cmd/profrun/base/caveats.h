/* What a user must know about some figures. Code asks for a caveat's kind and its cause; its text is only for people.
 *
 * A note says that something may be amiss. A loss says that the run holds evidence of work that the figures lack, and a
 * region with one passes no limit. */
#pragma once

#include "base/text.h"

typedef enum {
    NOTE_NAME,       /* a name may not mean what the user meant */
    NOTE_DEBUG_INFO, /* debug information is missing, or cannot be read */
    NOTE_SETTING,    /* of the profile, the program or the machine */
    NOTE_ENGINE,     /* the engine may not have followed something */
    NOTE_INEXACT,    /* a figure is a bound, an estimate, or not what it seems */
    NOTE_ENDING,     /* how the program ended */
    NOTE_MISSING,    /* a merged run lacks ranks or shards */
    NOTE_FILE,       /* something is amiss in a region's file */
    NOTE_OTHER,
    LOST_THREADS,
    LOST_PROGRAM,
    LOST_PROCESS,
    LOST_STRETCH,
    LOST_CALLS,
    LOST_ALLOCATIONS, /* only the heap's events lack it */
    CAVEAT_KINDS,
} CaveatKind;

typedef struct {
    CaveatKind kind;
    uint64_t cause;     /* the same for all that are told as one */
    const char *region; /* NULL if it is about the whole run */
    const char *text;
} Caveat;
typedef VECTOR(Caveat) Caveats;

/* With a `region`, the text goes on from "region 'NAME'". `cause` is NULL if the rest of the text is the cause; give
 * one where that has figures or names that differ from region to region. */
__attribute__((format(printf, 5, 6))) Caveat caveat_of(Arena *arena, CaveatKind kind, const char *region,
                                                       const char *cause, const char *pattern, ...);
/* One with the words that stand for its kind, for a file that keeps no texts. */
Caveat caveat_of_kind(Arena *arena, CaveatKind kind, const char *region);
/* Unless it is there already. */
void caveats_add(Arena *arena, Caveats *caveats, Caveat caveat);
void caveats_join(Arena *arena, Caveats *into, Caveats from);
/* A sentence for each cause, with the number of its regions. */
Strings caveats_told(Arena *arena, Caveats caveats);
/* " (in 5 regions: 'a', 'b', 'c' and 2 more)", or "" for only one. */
const char *where_it_applies(Arena *arena, const char *noun, Strings names);

#define WARN(arena, caveats, kind, ...) \
    caveats_add((arena), &(caveats), caveat_of((arena), (kind), NULL, NULL, __VA_ARGS__))
#define WARN_OF_REGION(arena, caveats, kind, region, ...) \
    caveats_add((arena), &(caveats), caveat_of((arena), (kind), (region), NULL, __VA_ARGS__))
#define WARN_OF_CAUSE(arena, caveats, ...) caveats_add((arena), &(caveats), caveat_of((arena), __VA_ARGS__))

static inline bool caveat_is_loss(const Caveat *caveat)
{
    return caveat->kind >= LOST_THREADS;
}

/* As stored files have them. The second gives CAVEAT_KINDS for any other name. */
const char *caveat_kind_name(CaveatKind kind);
CaveatKind caveat_kind_named(const char *name);
