/* Copies files of the user's work tree into a private tree. The output of earlier builds is left out. */
#pragma once

#include "run/against/tree.h"

/* The sources of the work tree's side: the tracked files as they are now, and the untracked ones that are not ignored.
 */
bool copy_work_tree(const PrivateTree *tree, Error *error);
/* Call it after a side's build. Copies in the untracked and ignored files that the tree still lacks, but no compiled
 * ones. A large file or folder, or a tool's folder, gets a symbolic link instead of a copy. */
bool add_untracked(const PrivateTree *tree, Error *error);
/* Copies a file of the work tree to `place` in the private tree, or removes `place` if the file is gone. Both paths are
 * relative to the top. */
bool copy_work_file(const PrivateTree *tree, const char *file, const char *place, Error *error);
