/* A hook is a function of a test or benchmark suite whose entry or return begins, pauses or ends a test. Each suite's
 * hooks are listed in run/harness/suites.c. */
#pragma once

#include "base/caveats.h"
#include "base/intern.h"
#include "base/table.h"
#include "membership/steps.h"
#include "symbols/copies.h"

struct Hook {
    const char *name; /* as in a profile; NULL ends a list */
    /* A regular expression that the name, without its arguments, must match too; or NULL. A wildcard in `name` would
     * also match lambdas. */
    const char *shape;
    Step at_entry, at_exit;
    /* What goes wrong if the function is inlined, for a warning. NULL for a function that is only called through a
     * pointer. */
    const char *if_inlined;
    unsigned habits;     /* flags for what else the function does; see membership/steps.h */
    Enrolment enrolment; /* for a function that registers a test: which arguments describe the test */
};

/* The functions that a suite's hooks mean in one program. */
typedef struct {
    Entries entries;
    Table by_symbol;
} Hooks;

/* The functions that one hook means. */
Entries hook_entries(Arena *arena, Objects objects, const Hook *hook);
/* Adds a caveat for each hook that is inlined, and would therefore be missed. */
Hooks hooks_resolve(Arena *arena, const Program *program, const Hook *list, Caveats *caveats);
/* The first hook that matches the symbol; or NULL. */
const Hook *hooks_find(const Hooks *hooks, const char *symbol);
/* Like demangled_name, but a name that a test macro generated becomes TEST_CASE. The generated name has a number that
 * changes whenever a test is added. */
Name name_in_test(Name symbol);
