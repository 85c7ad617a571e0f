/* The options that callgrind takes for single functions. It keeps them in a trie with two faults, which this works
 * around: it loses names that come in the wrong order, and it indexes by a signed byte, so a name that is not ASCII
 * can crash it. */
#pragma once

#include "engines/callgrind/plan.h"
#include "engines/job.h"

typedef enum { FUNCTION_TOGGLE, FUNCTION_BEFORE, FUNCTION_AFTER, FUNCTION_CHAIN } FunctionOptionKind;
typedef struct {
    const char *symbol;
    FunctionOptionKind kind;
} FunctionOption;
typedef VECTOR(FunctionOption) FunctionOptions;

/* The options that a plan needs. */
FunctionOptions function_options(const Job *job, const CallgrindPlan *plan);
/* Adds the options to the command, spelled and ordered so that callgrind loses none. */
void add_function_options(Arena *arena, Strings *command, FunctionOptions options, int64_t chain_depth);
/* A function of the program whose name callgrind cannot safely look up among these options; or NULL. */
const char *find_crashing_symbol(const Program *program, FunctionOptions options);

/* Whether the symbol is one of libc's functions that fork a process, or that exec. */
bool is_fork_function(const char *symbol);
bool is_exec_function(const char *symbol);
