/* What the verbs that read a stored run have in common: finding it, and the options that say how to show it. */
#pragma once

#include "cli/arguments.h"
#include "render/view.h"

/* Of the profile that -p names, or else of any. */
const char *latest_run(Arena *arena, const Arguments *arguments, Error *error);
/* `path` may be NULL, for the latest run. Applies -r. */
bool open_run(Arena *arena, const Arguments *arguments, const char *path, StoredRun *run, Error *error);
/* With --hide and --event. */
ViewOptions view_options_from(const Arguments *arguments, unsigned keep, Grouping grouping);
bool read_source_maps(const Arguments *arguments, Strings *maps, Error *error);
/* Repeats the run's warnings, unless -q is given. `with_caveats` adds those of its regions, for an output that has no
 * place for them. */
void warn_of_run(const Arguments *arguments, const StoredRun *run, bool with_caveats);
