/* What `run` and `merge` do with the run that they have stored: print its summary and its troubles, hold it to its
 * limits, and save the baseline. */
#pragma once

#include "cli/console.h"
#include "gate/gate.h"

/* The verdict's way out. */
typedef struct {
    Page page;
    const char *summary; /* the file of --summary; or NULL */
    bool is_quiet;
} Conclusion;

/* Call it first: from then on, the summary's file no longer holds an earlier verdict, whatever happens. */
bool conclusion_open(const Arguments *arguments, FILE *out, Conclusion *conclusion, Error *error);
bool gate_from_arguments(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error);
/* `status` is the verdict's. Returns the final one. */
int conclude(Arena *arena, const Conclusion *conclusion, const Gate *gate, const StoredRun *run, int status);
/* As `complain`, and says it in the summary too. */
int conclude_with_error(const Conclusion *conclusion, const Error *error);
