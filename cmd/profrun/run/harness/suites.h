/* What profrun knows of each test or benchmark suite: how to list, choose and run its tests, and which of its
 * functions mark them off. Lists of words are parted by spaces. */
#pragma once

#include "symbols/hooks.h"

/* How the names of some tests become a filter. */
typedef struct {
    const char *before, *between, *after; /* with no `between`, each name is an argument */
    const char *escaped;                  /* these bytes get a backslash */
    const char *unknown;                  /* these become the wildcard `?` */
} FilterSyntax;

/* The suite's options, as a user may give them. */
typedef struct {
    const char *filters;    /* profrun's own filter takes their place */
    const char *narrowing;  /* these choose tests too, and stay */
    const char *overridden; /* these would get in the way, and are dropped */
    const char *valued;     /* these take the next argument, unless they have an `=` */
    bool has_operands;      /* those are filters */
    const char *variables;  /* these choose tests from the environment; or NULL */
} SuiteOptions;

typedef struct {
    const char *name;
    Hook sign; /* a function that only its programs have */
    const Hook *hooks;
    const char *to_list, *to_run; /* arguments */
    FilterSyntax filter;
    SuiteOptions options;
    /* From the lines of a listing to names. `arguments` are the user's. */
    Strings (*read_names)(Arena *arena, Strings lines, Strings arguments);
    /* Where a listing has tests that do not run: the arguments that list only those, and those that make them run. */
    const char *to_list_ignored, *runs_ignored;
    const char *variable;               /* NAME=VALUE, set unless the program has it; or NULL */
    const char *failure, *skipping;     /* what it prints then, though it exits with 0; or NULL */
    const char *iterations, *threads;   /* in a name, these come before a number; or NULL */
    const char *repetitions;            /* parts of the name of a test that it runs several times; or NULL */
    const char *unsteady, *if_unsteady; /* a function that makes counts vary, and the warning; or NULL */
    bool reenters;                      /* as in a TestBatch */
    bool has_thread_for_test;           /* the main thread goes on meanwhile */
} Suite;

/* `name` is a suite's, or "auto". With "auto", `suite` gets NULL if the program is none. */
bool suite_find(Arena *arena, LocatedText name, const Program *program, const Suite **suite, Error *error);
bool suite_check_name(Arena *arena, LocatedText name, Error *error);
/* "google-benchmark, googletest, ..." */
const char *suite_names(Arena *arena);
