/* Gives each count to the test that ran. Some programs name the test that begins, and most other processes run only
 * one. Where one runs several, they get numbers in the place of names, and the harness learns from the suite's own
 * report which each was.
 *
 * The books have one region for all tests. It is handed over to the measurement, and emptied, whenever the next test
 * begins. */
#pragma once

#include "engines/books.h"

typedef struct {
    Books *books;
    Measurement *measurement;
    Tests tests;      /* of the process that runs now */
    size_t first_run; /* that process's, in the measurement */
    size_t begun;
    TestRun run;         /* of the last that began */
    uint64_t function;   /* stands for the one with which it did */
    int64_t running;     /* threads that have begun it, and have not ended it */
    int64_t repetitions; /* of it, so far */
    Table names;         /* how often each has been given */
} TestOrder;

TestOrder test_order_open(Books *books, Measurement *measurement);
/* Where the program forks for each test: the last process has ended, and the next runs this test, or with NULL none. */
bool test_order_next_process(TestOrder *order, bool has_passed, const Test *test, bool is_forked, Error *error);

/* Whether a thread that begins with this function only joins the test in progress, or goes on with it. */
bool test_order_continues(const TestOrder *order, uint64_t function);
/* A thread begins a test. The books must have all of the test before it. `name` is the program's for it, or NULL. */
bool test_order_begin(TestOrder *order, uint64_t function, const char *name, Error *error);
/* `reports` are those of steps.h. */
void test_order_end(TestOrder *order, unsigned reports);
/* Whether only repetitions are left. */
bool test_order_is_over(const TestOrder *order);
/* Fills in the measurement's regions, and its runs of tests. */
bool test_order_finish(TestOrder *order, Error *error);
