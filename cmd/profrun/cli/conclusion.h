/* What `run` and `merge` do once a run is stored: print its overview and its problems, check its limits, and save the
 * baseline. */
#pragma once

#include "cli/console.h"
#include "gate/gate.h"

/* Where and how the verdict is written. */
typedef struct {
    Page page;
    const char *summary;   /* the file of --summary; or NULL */
    Strings private_words; /* the program's arguments, which the summary must not show */
    const char *folder;    /* where the run was asked to go; or NULL */
    bool is_quiet, is_verbose;
} Conclusion;

typedef bool ProfileReader(Arena *arena, const Arguments *arguments, Profile *profile, Error *error);

/* Call this first. It reads the profile, whose input files --summary must not overwrite. It then empties the summary
 * file, so that an earlier verdict cannot be mistaken for this run's. */
bool conclusion_open(Arena *arena, const Arguments *arguments, FILE *out, ProfileReader *read_profile, Profile *profile,
                     Conclusion *conclusion, Error *error);
bool gate_from_arguments(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error);
/* `status` is the exit status from the run's health. Returns the final exit status. */
int conclude(Arena *arena, const Conclusion *conclusion, const Gate *gate, StoredRun *run, int status);
/* Like `complain`, but also writes the error to the summary file. */
int conclude_with_error(const Conclusion *conclusion, const Error *error);

/* The same, for a command line that could not be parsed. The value of --summary may then be a mistake, so the file is
 * replaced only if it is already a summary. */
int conclude_with_bad_usage(Strings words, const Error *error);
