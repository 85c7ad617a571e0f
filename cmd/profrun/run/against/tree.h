/* A private work tree, in which one side is built and run. A path's length changes counts, through argv, the
 * environment and __FILE__. So every such tree has a path of the same length: that of the user's if there is room, and
 * it then ends like that as far as it can. It is removed even if profrun is killed. */
#pragma once

#include "base/files.h"
#include "launch/workspace.h"
#include "run/against/git.h"

typedef struct {
    const Repository *repository;
    Workspace workspace;
    const char *top;
} PrivateTree;

/* It is empty. Remove it even if this fails. */
bool tree_create(const Repository *repository, PrivateTree *tree, Error *error);
void tree_remove(PrivateTree *tree);
/* Each link in it comes to lead where the user's own does, but within this tree. */
bool tree_mend_links(const PrivateTree *tree, Error *error);

/* The absolute paths of files that are relative to the top. */
Strings tree_paths(const PrivateTree *tree, Strings files);
/* The text, with each path into the user's tree, by whatever links, turned into that in this one. NULL stays NULL. */
const char *tree_map(const PrivateTree *tree, const char *text);
/* The same for profrun's environment. Tools, and their homes, stay where they are. */
Strings tree_environment(const PrivateTree *tree);

static inline TreeCopy tree_as_copy(const PrivateTree *tree)
{
    return (TreeCopy){tree->top, tree->repository->top};
}
