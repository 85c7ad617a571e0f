/* A run folder while it is being written. Open it, add files, commit the record, and close it.
 *
 * Files wait in a hidden folder inside it, and move up at the end, with run.json last. So a run that fails leaves an
 * earlier one in the same folder whole, and a folder with a run.json is a finished run. See also ownership.h. */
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
    Table owned, taken;    /* names */
    Strings files;
    Table by_region;
} RunFolder;

/* With no `path`, it makes a new folder in the profile's series. */
bool run_folder_open(Arena *arena, RunFolder *folder, const Profile *profile, const char *path, Error *error);
/* Fails now if a file that profrun did not write is in the way. */
bool run_folder_check_name(const RunFolder *folder, const char *region, Error *error);
/* Lets `profrun ctl` find the run. */
bool run_folder_announce(const RunFolder *folder, const char *workspace, Error *error);

/* Each returns the path that the file will have, or NULL. `label` is NULL for the region's own file. */
const char *run_folder_add_costs(RunFolder *folder, const char *region, const char *label, const Costs *costs,
                                 Count calls, bool at_once, Error *error);
/* Takes a file, or a folder of files, under `name`. */
const char *run_folder_add_copy(RunFolder *folder, const char *source, const char *name, Error *error);
/* Copies a file of a region, or moves it if it is in the stage. `is_own` says that it is the region's own. */
bool run_folder_take(RunFolder *folder, const char *region, const char *source, bool is_own, Error *error);
/* Adds a file to the end of the log called `name`. */
bool run_folder_append(RunFolder *folder, const char *source, const char *name, Error *error);
/* For a case's run. Returns where that is to be written: in its final place, unless a whole run is there now. */
const char *run_folder_add_folder(RunFolder *folder, const char *name, Error *error);
/* The region's files, its own first. */
Strings run_folder_files_of(const RunFolder *folder, const char *region);

/* With no record, the files are put in place, but the run stays unfinished. A run that was cut short replaces no whole
 * one: it goes to CUT_SHORT inside that, and `path` then says so. */
bool run_folder_commit(RunFolder *folder, const Record *record, Error *error);
/* Without a commit, what was added with `at_once` stays, and the rest goes. */
void run_folder_close(RunFolder *folder);
