/* The private work tree in which the base is built and run. A path's length changes counts, through argv, the
 * environment and __FILE__, so this one is as long as the user's, and ends like it as far as there is room. It is
 * removed even if profrun is killed. */
#pragma once

#include "launch/workspace.h"
#include "run/against/git.h"

typedef struct {
    const Repository *repository;
    Workspace workspace;
    const char *top;
    bool has_same_length;
} BaseTree;

/* Remove it even if this fails. */
bool base_tree_create(const Repository *repository, BaseTree *tree, Error *error);
void base_tree_remove(BaseTree *tree);

/* The text, with each path in the user's tree turned into that in this one. NULL stays NULL. */
const char *base_tree_map(const BaseTree *tree, const char *text);
/* The same for profrun's environment. Tools, and their homes, stay where they are. */
Strings base_tree_environment(const BaseTree *tree);
/* Copies those of the user's files that the base lacks, so that both sides have an input. The paths are absolute. */
bool base_tree_lend(const BaseTree *tree, Strings inputs, Error *error);
