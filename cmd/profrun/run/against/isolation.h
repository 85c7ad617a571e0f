/* Checks that a side runs its own code. An absolute path in a makefile, or a shared folder of object files, can give it
 * the code of the user's tree or of the other side. Both sides would then measure the same, and every change would
 * pass. */
#pragma once

#include "run/against/open_watch.h"
#include "run/against/tree.h"
#include "run/run_options.h"

#define NOT_ITS_OWN \
    "from your work tree and not from its own\n  build, link and start it with paths that are relative to the tree"

/* Watches which of the changed sources are opened while the base is built. This check needs no debug information. */
typedef struct {
    const PrivateTree *tree;
    Strings paths; /* in pairs: a source in the user's tree, and then the same in the private tree */
    OpenWatch opens;
} SourceWatch;

SourceWatch source_watch_begin(const PrivateTree *tree);
/* Returns a source that was opened in the user's tree but not in the private one; or NULL. */
const char *source_watch_end(SourceWatch *watch);

/* Call it before the run, from within the tree. Checks that each program is the side's own, or the system's. */
bool check_programs(const PrivateTree *tree, const Profile *profile, const RunOptions *options, Error *error);
/* Call it after the run. Checks the objects that ran, their sources, and the scripts that were read. `since` is when
 * the first build began. The record gets a note on any objects that both sides share. */
bool check_isolation(const PrivateTree *tree, Record *record, int64_t since, Error *error);
