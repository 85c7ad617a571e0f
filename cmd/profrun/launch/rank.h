/* This process's place in an MPI or Slurm job. It is read from the launcher's variables alone. */
#pragma once

#include "base/text.h"

typedef struct {
    int64_t index, size; /* index is -1 outside a job; size is 0 if unknown */
    const char *job;     /* the same for all ranks; or NULL */
} Rank;

Rank rank_from_environment(Arena *arena);
