/* From a profile to a planned job, with all the checks that come before a program starts. Call setup_resolve, and then
 * setup_plan.
 *
 * The job points into the Setup, so the Setup must not move. Call setup_close even if those calls fail. */
#pragma once

#include "engines/engine.h"
#include "run/run_options.h"

typedef struct {
    Profile profile; /* the job's copy: each `each` is expanded, and only the chosen regions remain */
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
/* setup_resolve is these two steps. Between them the program is open, and `setup->profile` may still be changed. */
bool setup_open(Arena *arena, const Profile *profile, const Case *chosen, const RunOptions *options, Setup *setup,
                Error *error);
bool setup_find_targets(Setup *setup, Error *error);
bool setup_plan(Setup *setup, Error *error);
/* The warnings that a run would give before it starts, and those about what the compiler did to the regions. */
Strings setup_warnings(const Setup *setup);
void setup_close(Setup *setup);
