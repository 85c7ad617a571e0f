/* What the build and the run of a commit have used of its tree. Another commit that changes none of it has the same
 * result, and is not built. One that changes only what the build uses is built, and is not run if all that the run has
 * used comes out the same.
 *
 * The kernel says what was opened, by whichever process. What it could not watch counts as used. */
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

/* Whether the commit changes nothing that was used. Its parent then has the same result, and so does it. */
bool footprint_is_untouched(const Footprint *footprint, const Commit *commit);
/* Whether a run in this tree would be as the one that left the footprint, from which these commits lead to it. */
bool footprint_fits_tree(const Footprint *footprint, Commits since, const TreeSurvey *survey);
