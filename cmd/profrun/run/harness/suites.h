/* What profrun knows of each test or benchmark suite: how to list, choose and run its tests, and which of its
 * functions mark them off. Lists of words are parted by spaces. */
#pragma once

#include "run/harness/name_readers.h"
#include "symbols/hooks.h"

/* How the names of some tests become a filter. */
typedef struct {
    const char *before, *between, *after; /* with no `between`, each name is an argument */
    const char *escaped;                  /* these bytes get a backslash */
    const char *unknown;                  /* these become the wildcard `?` */
    size_t longest;                       /* a longer name is listed cut, with dots; or 0 */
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

/* What the suite prints around the name of each test that it runs. */
typedef struct {
    const char *before, *after;
} Announcement;

/* What is particular to a suite of benchmarks. The last four are marks in a name, any of which says so; or NULL. */
typedef struct {
    const char *to_repeat;    /* the option, without its number; or NULL */
    Timing timing;            /* of those that time themselves */
    const char *times_itself; /* NULL if all do */
    const char *fixes_iterations, *runs_by_clock, *runs_again;
} Benchmarks;

typedef struct {
    const char *name;
    Hook sign; /* a function that only its programs have */
    const Hook *hooks;
    const char *to_list, *to_run; /* arguments */
    const char *to_seed;          /* an option and its value, unless the user has given it; or NULL */
    Announcement announcement;
    FilterSyntax filter;
    SuiteOptions options;
    NameReader *read_names;
    /* Where a listing has tests that do not run: the arguments that list only those, and those that make them run. */
    const char *to_list_ignored, *runs_ignored;
    bool (*may_ignore)(const char *name); /* where it does so as it runs; or NULL */
    const char *variables; /* NAME=VALUE is set unless the program has it, and NAME alone is removed; or NULL */
    const char *failure, *skipping;     /* what it prints then, though it exits with 0; or NULL */
    const Benchmarks *benchmarks;       /* or NULL */
    const char *unsteady, *if_unsteady; /* a function that makes counts vary, and the warning; or NULL */
    bool reenters;                      /* as in a TestBatch */
    bool has_thread_for_test;           /* the main thread goes on meanwhile */
    bool names_tests;                   /* as they begin, and has none of the above that list or choose them */
    bool has_groups;                    /* of such tests */
} Suite;

/* `name` is a suite's, or "auto". With "auto", `suite` gets NULL if the program is none. */
bool suite_find(Arena *arena, LocatedText name, const Program *program, const Suite **suite, Error *error);
/* Each once. */
Strings suite_names(Arena *arena);
/* Whether the program is one that rustdoc has made of an example. Such a test has no name. */
bool is_documentation_test(const char *path);
