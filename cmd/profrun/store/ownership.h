/* Which files in a run folder are profrun's own. Only those are ever overwritten or removed, and no link is followed
 * to do so. They are the files that its run.json names, and those in the journal of a run that did not finish. */
#pragma once

#include "base/table.h"
#include "store/record.h"

/* A hidden folder inside the run's, and two names inside that. */
#define STAGE ".profrun"
#define JOURNAL ".journal"          /* names, each ended by a zero byte */
#define WORKSPACE_NOTE ".workspace" /* a link, for as long as the run is in progress */

/* Inside a whole run: a later one that was cut short, and so did not replace it. */
#define CUT_SHORT "cut-short"

/* Returns a descriptor that holds the lock; or -1, with EWOULDBLOCK if another run holds it. */
int lock_folder(const char *path);
/* A link to a folder is none. */
bool is_real_folder(const char *path);
/* `owned` gets Names, and `found` the record of the run that is there, or NULL. Fails if the folder has a run.json that
 * cannot be read. */
bool find_owned(Arena *arena, const char *path, Table *owned, const Record **found, Error *error);
void remove_owned(const char *path, const Table *owned);

/* Whether a folder has a finished run that was, or was not, cut short. */
bool holds_run(const char *path, bool is_cut_short);
/* The workspace of the run that is in progress in a folder, or NULL. */
const char *run_folder_workspace(Arena *arena, const char *path);
/* Removes the run in a folder, unless it is in progress. What profrun did not write stays. */
void run_folder_remove(const char *path);
