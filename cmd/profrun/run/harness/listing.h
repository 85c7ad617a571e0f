/* Asks a suite's program which tests it has, and builds the command that runs some of them. For a listing the program
 * runs natively, not under valgrind.
 *
 * A suite's filter may match more tests than intended, for example if it cannot escape a `*`, or may match none. So
 * what a filter selects is never assumed: it is listed first, or observed in the run. */
#pragma once

#include "engines/job.h"
#include "run/harness/suites.h"

enum { MAX_TESTS = 10000 };

typedef struct {
    const char *name;        /* its region's name: the second test with one name is "NAME (2)" */
    const char *own_name;    /* its name in the suite */
    size_t namesakes;        /* how many tests have this name, including this one */
    bool may_be_ignored;     /* the suite lists it even if it will not run it */
    struct TestState *state; /* NULL for one that only runs because a filter cannot leave it out */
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
    Table noise; /* the lines that the program prints even when it lists no test */
} SuiteCommand;

bool suite_command_open(Arena *arena, const Suite *suite, const Job *job, SuiteCommand *command, Error *error);
/* Lists the tests that the user's own filters select, in the suite's order. */
bool list_tests(const SuiteCommand *command, ListedTests *tests, Error *error);
/* Whether the user's command passes, without valgrind. */
bool passes_whole(const SuiteCommand *command);
/* Makes a filter for the wanted tests. `running` gets the tests that it selects, which may be more than the wanted
 * ones. With `takes_all`, the user's own filter is used. */
bool choose_tests(const SuiteCommand *command, ListedTests wanted, bool takes_all, Strings *filter,
                  ListedTests *running, Error *error);
Strings filter_for(const SuiteCommand *command, ListedTests tests);
/* The last word of the filter for one test. The others are the same for every test. */
const char *filter_word(const SuiteCommand *command, const char *name);
/* `runs` is how often each benchmark is to run. */
Strings command_to_run(const SuiteCommand *command, Strings filter, int64_t runs);

/* Gives each test a unique region name. Under a runner, that begins with the runner's name for the command. */
ListedTests name_regions(Arena *arena, const Profile *profile, Strings names);
bool check_number_of_tests(Arena *arena, const char *program, ListedTests tests, Error *error);
