/* The program's environment, as a list of NAME=VALUE. */
#pragma once

#include "profile/profile.h"
#include "symbols/processor.h"

const char *environment_get(Strings environment, const char *name);
/* NAME=VALUE sets a variable, and NAME alone removes it. The list is copied first. */
void environment_apply(Arena *arena, Strings *environment, const char *setting);
void environment_preload(Arena *arena, Strings *environment, const char *library);
/* profrun's own, or the fixed one of `reproducible`, with the profile's and the case's settings. */
Strings environment_for(Arena *arena, const Profile *profile, const Case *chosen);

/* This process's place in an MPI or Slurm job. */
typedef struct {
    int64_t index, size; /* index is -1 outside a job; size is 0 if unknown */
    const char *job;     /* the same for all ranks; or NULL */
} Rank;

Rank environment_rank(Arena *arena);
