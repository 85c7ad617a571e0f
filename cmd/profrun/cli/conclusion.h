/* What `run` and `merge` do with the run that they have stored: print its summary and its troubles, hold it to its
 * limits, and save the baseline. */
#pragma once

#include "cli/console.h"
#include "gate/gate.h"

/* The verdict's way out. */
typedef struct {
    Page page;
    const char *summary;   /* the file of --summary; or NULL */
    Strings private_words; /* the program's arguments, which that must not show */
    const char *folder;    /* where the run was asked to go; or NULL */
    bool is_quiet, is_verbose;
} Conclusion;

typedef bool ProfileReader(Arena *arena, const Arguments *arguments, Profile *profile, Error *error);

/* Call it first. It reads the profile, which says what the summary must not replace. From then on, that file no longer
 * holds an earlier verdict. */
bool conclusion_open(Arena *arena, const Arguments *arguments, FILE *out, ProfileReader *read_profile, Profile *profile,
                     Conclusion *conclusion, Error *error);
bool gate_from_arguments(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error);
/* `status` is the verdict's. Returns the final one. */
int conclude(Arena *arena, const Conclusion *conclusion, const Gate *gate, StoredRun *run, int status);
/* As `complain`, and says it in the summary too. */
int conclude_with_error(const Conclusion *conclusion, const Error *error);

/* The same for a command line that makes no sense, and so may only replace a file that is a summary already. */
int conclude_with_bad_usage(Strings words, const Error *error);
