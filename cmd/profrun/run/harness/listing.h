/* Asks a suite's program which tests it has, and spells the command that runs some of them. The program runs by
 * itself for that, not under valgrind.
 *
 * A suite's filter may take more tests than it is meant to, as where it has no way to quote a `*`. So what a filter
 * chooses is always listed first, and never assumed. */
#pragma once

#include "engines/job.h"
#include "run/harness/suites.h"

enum { MAX_TESTS = 10000 };

typedef struct {
    const char *name;     /* its region's: the second of two namesakes is "NAME (2)" */
    const char *own_name; /* the suite's */
    size_t namesakes;     /* with itself */
} ListedTest;
typedef VECTOR(ListedTest) ListedTests;

/* The user's command, taken apart. */
typedef struct {
    Arena *arena;
    const Suite *suite;
    const Job *job;
    Strings arguments; /* as they were given */
    Strings kept;      /* the program, and the arguments that every command has */
    Strings filters;
    bool is_filtered;
    Table noise; /* the lines that it prints though it lists no test */
} SuiteCommand;

bool suite_command_open(Arena *arena, const Suite *suite, const Job *job, SuiteCommand *command, Error *error);
/* Those that the user's own filters leave, in the suite's order. */
bool list_tests(const SuiteCommand *command, ListedTests *tests, Error *error);
/* `batch` gets the tests that `run` runs, which may be more than the wanted ones. */
bool choose_tests(const SuiteCommand *command, ListedTests wanted, Strings *run, TestBatch *batch, Error *error);
/* Whether it cannot be told apart from others in one process. */
bool needs_own_process(const Suite *suite, const ListedTest *test);
