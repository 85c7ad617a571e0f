/* What profrun knows of each test or benchmark suite: how to list, choose and run its tests, and its hooks, which are
 * the functions whose entry or return begins, pauses or ends a test. Lists of words are separated by spaces. */
#pragma once

#include "run/harness/name_readers.h"
#include "symbols/hooks.h"

/* How the names of some tests become a filter. */
typedef struct {
    const char *before, *between, *after; /* with no `between`, each name is an argument */
    const char *escaped;                  /* these bytes get a backslash */
    const char *unknown;                  /* these become the wildcard `?` */
    size_t longest;                       /* the listing truncates a longer name, and adds dots; or 0 */
} FilterSyntax;

/* The suite's options, as a user may give them. */
typedef struct {
    const char *filters;    /* profrun's own filter takes their place */
    const char *narrowing;  /* these choose tests too, and stay */
    const char *overridden; /* these would get in the way, and are dropped */
    const char *valued;     /* these take the next argument, unless they have an `=` */
    bool has_operands;      /* it takes operands, which are filters */
    const char *variables;  /* these choose tests from the environment; or NULL */
} SuiteOptions;

/* What the suite prints around the name of each test that it runs. */
typedef struct {
    const char *before, *after;
} Announcement;

/* What is particular to a suite of benchmarks. Each of the last four fields is a list of substrings, or NULL. A
 * benchmark has that property if its name contains one of them. */
typedef struct {
    const char *to_repeat;    /* the option, without its number; or NULL */
    Timing timing;            /* of the benchmarks that time themselves */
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
    /* If the listing includes ignored tests: the arguments that list only those, and the arguments that make them
     * run. */
    const char *to_list_ignored, *runs_ignored;
    bool (*may_ignore)(const char *name); /* for a suite that ignores tests only at run time; or NULL */
    const char *variables; /* NAME=VALUE is set unless the program has it, and NAME alone is removed; or NULL */
    const char *failure, *skipping;     /* what it prints for such a test, though it exits with 0; or NULL */
    const Benchmarks *benchmarks;       /* or NULL */
    const char *unsteady, *if_unsteady; /* a function that makes counts vary, and the warning; or NULL */
    bool reenters;                      /* as in a TestBatch */
    bool has_thread_for_test;           /* each test runs on a new thread, beside the main one */
    bool names_tests;                   /* tests are named as they begin, and cannot be listed or filtered */
    bool has_groups;                    /* those tests come in named groups */
} Suite;

/* `name` is a suite's name, or "auto". `suite` gets NULL if the program holds no such suite. */
bool suite_find(Arena *arena, LocatedText name, const Program *program, const Suite **suite, Error *error);
/* Without duplicates. */
Strings suite_names(Arena *arena);
/* Whether the program is one that rustdoc has made of an example. Such a test has no name. */
bool is_documentation_test(const char *path);
