/* A commit's footprint is the files of its tree that its build and its run have used. Another commit that changes none
 * of them has the same result, and is not built. A commit that changes only files that the build uses is built, but is
 * not run if every file that the run used comes out the same.
 *
 * inotify reports which files were opened, by any process. A file that could not be watched counts as used. */
#pragma once

#include "base/table.h"
#include "run/against/side.h"
#include "run/history/commits.h"

typedef struct {
    Name path;   /* relative to the top, as are all paths here */
    Name digest; /* "" if the run found no such file */
} UsedFile;

typedef struct {
    Table unbuilt;  /* Names: files that the build has not opened. Only those that nearby commits edit are watched. */
    Table used;     /* UsedFile: what the run has opened or looked for */
    Table listed;   /* Names: the folders that it has opened */
    uint64_t names; /* the sum of the hashes of all paths in the built tree; 0 if the run's use is not all known */
} Footprint;

#define NO_FOOTPRINT ((Footprint){TABLE(Name, Name), TABLE(Name, UsedFile), TABLE(Name, Name), 0})

/* A built tree, while its program runs. */
typedef struct {
    const Side *side;
    Strings files, folders;
    uint64_t names;
    OpenWatch of_files, of_folders;
} TreeSurvey;

/* After the side's build, whether that failed or not. */
void footprint_take_build(const Side *side, Footprint *footprint);
TreeSurvey survey_tree(const Side *side);
void survey_begin_run(TreeSurvey *survey);
void survey_end_run(TreeSurvey *survey, Footprint *footprint);

/* Whether the commit changes no file of the footprint, so that it has the same result as its parent. */
bool footprint_is_untouched(const Footprint *footprint, const Commit *commit);
/* Whether a run in the surveyed tree would repeat the run that left the footprint. `since` is the commits from that
 * run's to this tree's. */
bool footprint_fits_tree(const Footprint *footprint, Commits since, const TreeSurvey *survey);
