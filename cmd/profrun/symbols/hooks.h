/* The functions of a test or benchmark suite whose entries and exits say what belongs to a test. Each suite's are in
 * run/harness/suites.c. */
#pragma once

#include "base/caveats.h"
#include "base/intern.h"
#include "base/table.h"
#include "membership/steps.h"
#include "symbols/copies.h"

struct Hook {
    const char *name; /* as in a profile; NULL ends a list */
    /* A regular expression for the name without its arguments, since a wildcard also matches lambdas; or NULL. */
    const char *shape;
    Step at_entry, at_exit;
    const char *if_inlined; /* what is then wrong; NULL for a function that is only called through a pointer */
    unsigned habits;
    Enrolment enrolment;
};

/* The functions that a suite's hooks mean in one program. */
typedef struct {
    Entries entries;
    Table by_symbol;
} Hooks;

/* The functions that one hook means. */
Entries hook_entries(Arena *arena, Objects objects, const Hook *hook);
/* `caveats` gets those that are inlined where they are needed. */
Hooks hooks_resolve(Arena *arena, const Program *program, const Hook *list, Caveats *caveats);
/* The first that means the symbol; or NULL. */
const Hook *hooks_find(const Hooks *hooks, const char *symbol);
/* Like demangled_name. A function that a test's macro made is named after that, since its own name has a number that
 * changes whenever a test is added. */
Name name_in_test(Name symbol);
