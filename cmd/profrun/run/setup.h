/* From a profile to a planned job: all that is checked before a program starts. Resolve it, and then plan it.
 *
 * The job points into the setup, so that must not move. Close it even if these fail. */
#pragma once

#include "engines/engine.h"
#include "run/run_options.h"

typedef struct {
    Profile profile; /* the job's: with a region for each function of an `each`, and only those that are chosen */
    Program program;
    Targets targets;
    const Engine *engine;
    Job job;
    Plan plan;
    bool is_compared_here; /* as in the options */
    int64_t size;          /* of its case; or 0 */
} Setup;

/* `chosen` may be NULL in all of these. */
Strings command_of(Arena *arena, const RunOptions *options, const Profile *profile, const Case *chosen);
bool setup_resolve(Arena *arena, const Profile *profile, const Case *chosen, const RunOptions *options, Setup *setup,
                   Error *error);
bool check_paths(LocatedText cwd, LocatedText input, Error *error);
/* The two halves of resolving. Between them, the program is open, and `profile` may still change. */
bool setup_open(Arena *arena, const Profile *profile, const Case *chosen, const RunOptions *options, Setup *setup,
                Error *error);
bool setup_find_targets(Setup *setup, Error *error);
bool setup_plan(Setup *setup, Error *error);
/* What a run would warn of before it starts, and of what the compiler did. */
Strings setup_warnings(const Setup *setup);
void setup_close(Setup *setup);
