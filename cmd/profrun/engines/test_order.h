/* Gives each count to the test that ran. Some programs name the test that begins, and most other processes run only
 * one. If a process runs several, the tests get numbers instead of names, and the harness later matches them with the
 * suite's own report.
 *
 * The books have one region for all tests. Its costs move to the measurement whenever the next test begins. */
#pragma once

#include "engines/books.h"

typedef struct {
    Books *books;
    Measurement *measurement;
    Tests tests;      /* of the process that runs now */
    size_t first_run; /* the index of that process's first test in the measurement */
    size_t begun;
    TestRun run;         /* of the latest test that began */
    uint64_t function;   /* identifies the function with which that test began */
    int64_t running;     /* threads that have begun that test, and have not ended it */
    int64_t repetitions; /* of that test, so far */
    Table names;         /* how often the program has given each name */
} TestOrder;

TestOrder test_order_open(Books *books, Measurement *measurement);
/* For a program that forks for each test: the previous process has ended, and the next runs `test`, which is NULL if
 * there is no next. */
bool test_order_next_process(TestOrder *order, bool has_passed, const Test *test, bool is_forked, Error *error);

/* Whether a thread that begins with this function only joins the test in progress, or goes on with it. */
bool test_order_continues(const TestOrder *order, uint64_t function);
/* A thread begins a test. The books must already have all costs of the previous test. `name` is the name that the
 * program gives the test, or NULL. */
bool test_order_begin(TestOrder *order, uint64_t function, const char *name, Error *error);
/* `reports` are those of steps.h. */
void test_order_end(TestOrder *order, unsigned reports);
/* Whether the process's only test has been measured, so that all that follows is repetition. */
bool test_order_is_over(const TestOrder *order);
/* Fills in the measurement's regions, and its runs of tests. */
bool test_order_finish(TestOrder *order, Error *error);
