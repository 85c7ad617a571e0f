/* From the command line to a planned job: all that is checked before a program starts. */
#pragma once

#include "engines/engine.h"
#include "verbs/verb.h"

typedef struct {
    Program program;
    Targets targets;
    const Engine *engine;
    Job job;
    Plan plan;
} Setup;

/* The profile that -p names, or the default one. */
bool profile_from_option(Arena *arena, const Arguments *arguments, Profile *profile, Error *error);
/* The same, with -f, -r and the other overriding options applied. */
bool profile_from_arguments(Arena *arena, const Arguments *arguments, Profile *profile, Error *error);

/* `chosen` may be NULL. Close the setup even if these fail, and do not move it. */
bool setup_resolve(Arena *arena, const Arguments *arguments, const Profile *profile, const Case *chosen, Setup *setup,
                   Error *error);
bool setup_plan(Setup *setup, Error *error);
void setup_close(Setup *setup);
/* What a run would warn of before it starts, and of inlining. */
void print_warnings(const Arguments *arguments, const Setup *setup);

extern const char export_format_names[];
