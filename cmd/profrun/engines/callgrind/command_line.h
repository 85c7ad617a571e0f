/* From a plan to valgrind's command line. Functions are given by symbol, since callgrind runs with demangling off. */
#pragma once

#include "engines/callgrind/plan.h"
#include "engines/job.h"

/* With no workspace, it is one that runs by itself, with no help from profrun. */
Strings callgrind_command(const Job *job, const CallgrindPlan *plan, const char *workspace);
/* Refuses those of `valgrind.args` that would undo profrun's own options. */
bool check_extra_options(LocatedTexts options, Error *error);
/* Whether this function is one before which a process is copied, or replaced. */
bool is_fork_function(const char *symbol);
bool is_exec_function(const char *symbol);

typedef enum { FUNCTION_TOGGLE, FUNCTION_BEFORE, FUNCTION_AFTER, FUNCTION_CHAIN } FunctionOptionKind;
typedef struct {
    const char *symbol;
    FunctionOptionKind kind;
} FunctionOption;
typedef VECTOR(FunctionOption) FunctionOptions;

/* Spells and orders per-function options so that callgrind loses none. */
void add_function_options(Arena *arena, Strings *command, FunctionOptions options, int64_t chain_depth);
