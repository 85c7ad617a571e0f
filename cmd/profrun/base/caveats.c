#include "base/caveats.h"

#include <stdarg.h>

#include "base/intern.h"
#include "base/table.h"

enum { NAMES_LISTED = 3 };

static const struct {
    const char *name, *meaning;
} kinds[CAVEAT_KINDS] = {
    [NOTE_NAME] = {"name", NULL},
    [NOTE_FOLDED] = {"folded", NULL},
    [NOTE_DEBUG_INFO] = {"debug-info", NULL},
    [NOTE_SETTING] = {"setting", NULL},
    [NOTE_ENGINE] = {"engine", NULL},
    [NOTE_INEXACT] = {"inexact", NULL},
    [NOTE_ENDING] = {"ending", NULL},
    [NOTE_MISSING] = {"missing", NULL},
    [NOTE_FILE] = {"file", NULL},
    [NOTE_OTHER] = {"other", NULL},
    [LOST_THREADS] = {"lost-threads", "may lack work that other threads did for it"},
    [LOST_PROGRAM] = {"lost-program", "lacks the work of another program that ran"},
    [LOST_PROCESS] = {"lost-process", "lacks the counts of a process that could not write them"},
    [LOST_STRETCH] = {"lost-stretch", "lacks what ran while the program had counting off, or what it zeroed"},
    [LOST_CALLS] = {"lost-calls", "lacks calls that the engine could not follow"},
    [LOST_ALLOCATIONS] = {"lost-allocations", "lacks allocations that the engine could not see"},
    [LOST_BOUNDARY] = {"lost-boundary", "may include work that is not its own"},
};

const char *caveat_kind_name(CaveatKind kind)
{
    return kinds[kind].name;
}

CaveatKind caveat_kind_named(const char *name)
{
    CaveatKind kind = 0;
    while (kind < CAVEAT_KINDS && !equal(kinds[kind].name, name))
        kind++;
    return kind;
}

Caveat caveat_of(Arena *arena, CaveatKind kind, const char *region, const char *cause, const char *pattern, ...)
{
    Text text = {.arena = arena};
    if (region)
        text_printf(&text, "region '%s'", region);
    size_t subject = text.length;
    va_list arguments;
    va_start(arguments, pattern);
    text_vprintf(&text, pattern, arguments);
    va_end(arguments);
    cause = cause ? cause : text_string(&text) + subject;
    return (Caveat){kind, hash_bytes(cause, strlen(cause)) + kind, region, text_string(&text)};
}

Caveat caveat_of_kind(Arena *arena, CaveatKind kind, const char *region)
{
    return caveat_of(arena, kind, region, NULL, " %s", kinds[kind].meaning ? kinds[kind].meaning : "had a warning");
}

void caveats_add(Arena *arena, Caveats *caveats, Caveat caveat)
{
    EACH (known, *caveats)
        if (known->cause == caveat.cause && equal_or_null(known->region, caveat.region))
            return;
    PUSH(arena, *caveats, caveat);
}

void caveats_join(Arena *arena, Caveats *into, Caveats from)
{
    EACH (caveat, from)
        caveats_add(arena, into,
                    (Caveat){caveat->kind, caveat->cause, caveat->region ? intern(caveat->region) : NULL,
                             intern(caveat->text)});
}

const char *where_it_applies(Arena *arena, const char *noun, Strings names)
{
    return names.count < 2 ? ""
                           : format(arena, " (in %s: %s)", counted(arena, (int64_t)names.count, noun),
                                    join_some_quoted(arena, names, NAMES_LISTED));
}

Strings caveats_told(Arena *arena, Caveats caveats)
{
    typedef struct {
        uint64_t cause;
        const char *text;
        Strings regions;
    } Group;
    SCRATCH(scratch);
    Table groups = TABLE(uint64_t, Group);
    EACH (caveat, caveats) {
        Group *group = table_put(&scratch, &groups, &caveat->cause);
        group->text = group->text ? group->text : caveat->text;
        const Strings *regions = &group->regions;
        if (caveat->region && !(regions->count && equal(regions->items[regions->count - 1], caveat->region)))
            PUSH(&scratch, group->regions, caveat->region);
    }
    Strings told = {0};
    EACH_ROW (const Group, group, groups)
        PUSH(arena, told, format(arena, "%s%s", group->text, where_it_applies(&scratch, "region", group->regions)));
    return told;
}
