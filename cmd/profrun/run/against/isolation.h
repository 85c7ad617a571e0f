/* Checks that a side has its own code. If it has the work tree's or the other side's, as a path in a makefile or a
 * shared folder of objects makes it do, both sides measure the same, and every change passes. */
#pragma once

#include "run/against/open_watch.h"
#include "run/against/tree.h"
#include "run/run_options.h"

#define NOT_ITS_OWN \
    "from your work tree and not from its own\n  build, link and start it with paths that are relative to the tree"

/* Sees which of the changed sources are opened while the base is built, which needs no debug information. */
typedef struct {
    const PrivateTree *tree;
    Strings paths; /* each of the user's, and after it the private one */
    OpenWatch opens;
} SourceWatch;

SourceWatch source_watch_begin(const PrivateTree *tree);
/* One that was opened in the user's tree, and not in the private one; or NULL. */
const char *source_watch_end(SourceWatch *watch);

/* Before the run, and from within the tree: each program is the side's own, or the system's. */
bool check_programs(const PrivateTree *tree, const Profile *profile, const RunOptions *options, Error *error);
/* After it: the objects that ran, their sources, and the scripts that were read. `since` is when the first build began.
 * The record gets a remark on objects that both sides share. */
bool check_isolation(const PrivateTree *tree, Record *record, int64_t since, Error *error);
