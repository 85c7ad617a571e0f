/* A caveat is a warning about some figures. Code tests a caveat's kind and its cause; its text is only for people.
 *
 * There are two classes. A note (NOTE_*) only informs. A loss (LOST_*) says that the run holds evidence of work that
 * the figures lack or wrongly include, so no limit that this could affect passes. */
#pragma once

#include "base/text.h"

typedef enum {
    NOTE_NAME,       /* a name may not mean what the user meant */
    NOTE_FOLDED,     /* a function shares its code with another, whose calls count too */
    NOTE_DEBUG_INFO, /* debug information is missing, or cannot be read */
    NOTE_SETTING,    /* about a setting of the profile, the program or the machine */
    NOTE_ENGINE,     /* the engine may not have followed something */
    NOTE_INEXACT,    /* a figure is a bound, an estimate, or not what it seems */
    NOTE_ENDING,     /* how the program ended */
    NOTE_MISSING,    /* a merged run lacks ranks or shards */
    NOTE_FILE,       /* a region's callgrind file has a defect */
    NOTE_OTHER,
    LOST_THREADS,
    LOST_PROGRAM,
    LOST_PROCESS,
    LOST_STRETCH,
    LOST_CALLS,
    LOST_ALLOCATIONS, /* affects only the heap's events */
    LOST_BOUNDARY,    /* the figures may include other work, so they are upper bounds */
    CAVEAT_KINDS,
} CaveatKind;

typedef struct {
    CaveatKind kind;
    uint64_t cause;     /* a hash; caveats with the same cause are reported as one */
    const char *region; /* NULL if it is about the whole run */
    const char *text;
} Caveat;
typedef VECTOR(Caveat) Caveats;

/* With a `region`, the text begins with "region 'NAME'", and `pattern` continues that sentence. If `cause` is NULL, the
 * formatted pattern is the cause. Pass a `cause` when the text has figures or names that differ between regions, so
 * that their caveats are still reported as one. */
__attribute__((format(printf, 5, 6))) Caveat caveat_of(Arena *arena, CaveatKind kind, const char *region,
                                                       const char *cause, const char *pattern, ...);
/* A caveat with the standard text for its kind, for files that store only the kind. */
Caveat caveat_of_kind(Arena *arena, CaveatKind kind, const char *region);
/* Does nothing if the list has a caveat with the same cause and region. */
void caveats_add(Arena *arena, Caveats *caveats, Caveat caveat);
void caveats_join(Arena *arena, Caveats *into, Caveats from);
/* One message for each cause, which lists the regions if there are several. */
Strings caveats_told(Arena *arena, Caveats caveats);
/* " (in 5 regions: 'a', 'b', 'c' and 2 more)", or "" for fewer than two names. */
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

/* The names of kinds in stored files. caveat_kind_named returns CAVEAT_KINDS for an unknown name. */
const char *caveat_kind_name(CaveatKind kind);
CaveatKind caveat_kind_named(const char *name);
