/* A run folder while it is being written. Open it, add files, commit the record, and close it.
 *
 * New files are first written to the stage, a hidden folder inside the run folder. The commit moves them into place,
 * with run.json last. So a run that fails leaves an earlier run in the same folder intact, and a folder with a run.json
 * is a finished run. See also ownership.h. */
#pragma once

#include "store/record.h"

typedef struct {
    Arena *arena;
    const Profile *profile;
    const char *path, *stage;
    const char *command; /* for the files' headings */
    const char *series;  /* the folder that gets the `latest` link; or NULL */
    int lock;
    bool is_new, has_published;
    const Record *earlier; /* the run that was there when it was opened; or NULL */
    Table owned, taken;    /* sets of file names: the earlier run's, and this run's */
    Strings files;
    Table by_region;
} RunFolder;

/* With no `path`, it makes a new folder in the profile's series. */
bool run_folder_open(Arena *arena, RunFolder *folder, const Profile *profile, const char *path, Error *error);
/* Fails now if a file that profrun did not write is in the way. */
bool run_folder_check_name(const RunFolder *folder, const char *region, Error *error);
/* Lets `profrun ctl` find the run. */
bool run_folder_announce(const RunFolder *folder, const char *workspace, Error *error);

/* Writes a region's costs, and returns the path that the file will have after the commit, or NULL on failure. `label`
 * is NULL for the region's main file. With `at_once`, the file is moved into place without waiting for the commit. */
const char *run_folder_add_costs(RunFolder *folder, const char *region, const char *label, const Costs *costs,
                                 Count calls, bool at_once, Error *error);
/* Copies a file, or a folder of files, into the run as `name`. Returns its final path, or NULL on failure. */
const char *run_folder_add_copy(RunFolder *folder, const char *source, const char *name, Error *error);
/* Copies a file of a region, or moves it if it is in the stage. `is_own` marks the region's main file. */
bool run_folder_take(RunFolder *folder, const char *region, const char *source, bool is_own, Error *error);
/* Adds a file to the end of the log called `name`. */
bool run_folder_append(RunFolder *folder, const char *source, const char *name, Error *error);
/* Returns the subfolder in which to write a case's run. That is its final place, unless the folder holds an earlier
 * complete run, in which case it is in the stage. */
const char *run_folder_add_folder(RunFolder *folder, const char *name, Error *error);
/* The region's files, with its main file first. */
Strings run_folder_files_of(const RunFolder *folder, const char *region);

/* With no record, the files are put in place, but the run stays unfinished. A run that was cut short never replaces a
 * complete run: it goes into the subfolder CUT_SHORT, and `folder->path` is changed to match. */
bool run_folder_commit(RunFolder *folder, const Record *record, Error *error);
/* If there was no commit, the files that were added with `at_once` stay, and the others are deleted. */
void run_folder_close(RunFolder *folder);
