/* The commits of a history while it is being measured, and what is known of each. */
#pragma once

#include "run/against/standard_input.h"
#include "run/history/former_names.h"
#include "run/history/kept.h"

typedef struct {
    const Kept *kept; /* its own, or that of a commit with the same result; NULL while it has neither */
    size_t owner;     /* that commit */
    bool has_figures; /* some region was measured whole */
} Knowledge;

typedef struct {
    Arena *arena;
    Repository repository;
    Profile profile;
    RunOptions options;
    StandardInput input;
    const char *event; /* as the user asked; or NULL */
    double step;       /* percent; negative unless only steps are looked for */
    Commits commits;
    bool has_base;
    FunctionRenames renames;
    const char *folder; /* of what is kept */
    int64_t began;      /* in nanoseconds since 1970 */
    Name sitting;
    Knowledge *known; /* for each commit */
    Table digests;    /* UsedFile: the files outside the commits, as they were first found */
} Timeline;

/* Forgets what was known, and takes all that is kept and still holds. */
void timeline_load(Timeline *timeline);
/* Takes what a commit's task has just kept. Fails if a file that it read has changed since another commit read it. */
bool timeline_take(Timeline *timeline, size_t commit, Error *error);
/* The run of a commit that has one. With `keeps_all`, it has the regions that lack some of their work too. */
bool timeline_open(Arena *arena, const Timeline *timeline, size_t commit, bool keeps_all, StoredRun *run, Error *error);
/* Leaves only the regions whose figures stand for all of their work. */
void timeline_keep_whole(const Timeline *timeline, Record *record);
