/* A private work tree, in which one side is built and run. A path's length changes counts, through argv, the
 * environment and __FILE__, so all private trees have paths of the same length. Where the temporary folder's path is
 * short enough, that is the length of the user's own path, and the last components are the same too. The tree is
 * removed even if profrun is killed. */
#pragma once

#include "base/files.h"
#include "launch/workspace.h"
#include "run/against/git.h"

typedef struct {
    const Repository *repository;
    Workspace workspace;
    const char *top;
} PrivateTree;

/* Creates an empty tree. Call tree_remove even if this fails. */
bool tree_create(const Repository *repository, PrivateTree *tree, Error *error);
void tree_remove(PrivateTree *tree);
/* Rewrites the tree's symbolic links. One that pointed into the user's tree then points to the same place in this tree,
 * and any other keeps its original target. */
bool tree_mend_links(const PrivateTree *tree, Error *error);

/* The absolute paths of files that are relative to the top. */
Strings tree_paths(const PrivateTree *tree, Strings files);
/* Returns the text with each path that leads into the user's tree, even through links, replaced by the same path in
 * this tree. NULL stays NULL. */
const char *tree_map(const PrivateTree *tree, const char *text);
/* profrun's environment, mapped in the same way. Tools in the user's tree are still found, and variables such as
 * CARGO_HOME are left as they are. */
Strings tree_environment(const PrivateTree *tree);

static inline TreeCopy tree_as_copy(const PrivateTree *tree)
{
    return (TreeCopy){tree->top, tree->repository->top};
}
