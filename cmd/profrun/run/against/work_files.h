/* Brings the files of the user's work tree into a private one. What an earlier build has left stays behind. */
#pragma once

#include "run/against/tree.h"

/* The sources of the work tree's side: the tracked files as they are now, and the untracked ones that are not ignored.
 */
bool copy_work_tree(const PrivateTree *tree, Error *error);
/* After a side's build: the untracked and ignored data that it still lacks. What is large is only linked. */
bool lend_untracked(const PrivateTree *tree, Error *error);
/* Puts a file of the work tree in that place, or leaves none there if it is gone. Both are relative to the top. */
bool copy_work_file(const PrivateTree *tree, const char *file, const char *place, Error *error);
