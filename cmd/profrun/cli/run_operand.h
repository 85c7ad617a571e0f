/* What the verbs that read a stored run have in common: finding it, and the options that say how to show it. */
#pragma once

#include "cli/arguments.h"
#include "render/view.h"

/* The latest run of the profile that -p names, or else of any profile. */
const char *latest_run(Arena *arena, const Arguments *arguments, Error *error);
/* `path` may be NULL, for the latest run. Applies -r. */
bool open_run(Arena *arena, const Arguments *arguments, const char *path, StoredRun *run, Error *error);
/* Applies --hide and --event. */
ViewOptions view_options_from(const Arguments *arguments, unsigned keep, Grouping grouping);
bool read_source_maps(const Arguments *arguments, Strings *maps, Error *error);
/* Prints the run's stored warnings. `with_caveats` adds the notes on how exact each region is, for an output format
 * that has no place for them; -q leaves those out. */
void warn_of_run(const Arguments *arguments, const StoredRun *run, bool with_caveats);
