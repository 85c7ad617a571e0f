/* The commits of a history while it is being measured, and what is known of each. */
#pragma once

#include "run/against/standard_input.h"
#include "run/history/former_names.h"
#include "run/history/kept.h"

typedef struct {
    const Kept *kept; /* its own, or that of a commit with the same result; NULL while it has neither */
    size_t owner;     /* that commit */
    bool has_figures; /* at least one region has complete figures */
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
    const char *folder; /* where the commits' results are kept */
    int64_t began;      /* in nanoseconds since 1970 */
    Name sitting;
    Knowledge *known; /* for each commit */
    Table digests;    /* UsedFile: the files outside the commits, as they were first found */
} Timeline;

/* Resets `known`, and loads every kept result that is still valid. */
void timeline_load(Timeline *timeline);
/* Loads the result that a commit's task has just kept. Fails if a file that it read has changed since another commit
 * read that file. */
bool timeline_take(Timeline *timeline, size_t commit, Error *error);
/* Opens the run of a commit that has one. Regions with incomplete figures are left out, unless `keeps_all` is set. */
bool timeline_open(Arena *arena, const Timeline *timeline, size_t commit, bool keeps_all, StoredRun *run, Error *error);
/* Removes the regions whose figures lack some of their work. */
void timeline_keep_whole(const Timeline *timeline, Record *record);
