/* Decides which files in a run folder belong to profrun: those that run.json names, and those in the journal, the list
 * of files that an unfinished run has written. No other file is ever overwritten or removed, and symbolic links are
 * never followed to do so. */
#pragma once

#include "base/table.h"
#include "store/record.h"

/* The stage is a hidden folder inside the run folder. JOURNAL and WORKSPACE_NOTE are inside the stage. */
#define STAGE ".profrun"
#define JOURNAL ".journal"          /* names, each ended by a zero byte */
#define WORKSPACE_NOTE ".workspace" /* a link to the workspace, while the run is in progress */

/* The subfolder of a complete run that holds a later run which was cut short, and so did not replace it. */
#define CUT_SHORT "cut-short"

/* Returns a descriptor that holds the lock; or -1, with EWOULDBLOCK if another run holds it. */
int lock_folder(const char *path);
/* False for a symbolic link to a folder. */
bool is_real_folder(const char *path);
/* Fills `owned` with the Names of profrun's files, and sets `found` to the record of the run in the folder, or to NULL.
 * Fails if the folder has a run.json that cannot be read. */
bool find_owned(Arena *arena, const char *path, Table *owned, const Record **found, Error *error);
void remove_owned(const char *path, const Table *owned);

/* Whether a folder has a finished run that was, or was not, cut short. */
bool holds_run(const char *path, bool is_cut_short);
/* The workspace of the run that is in progress in a folder, or NULL. */
const char *run_folder_workspace(Arena *arena, const char *path);
/* Removes the run in a folder, unless it is in progress. What profrun did not write stays. */
void run_folder_remove(const char *path);
