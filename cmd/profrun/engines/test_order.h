/* Tells a suite's tests apart by their order, since nothing in the program names the one that begins. If not as many
 * begin as the job lists, none of them gets a figure.
 *
 * The books have one region for all of them. It is handed over to the measurement, and emptied, whenever the next test
 * begins. */
#pragma once

#include "engines/books.h"

/* Set the first two, and zero the rest. */
typedef struct {
    Books *books;
    Measurement *measurement;
    size_t begun;             /* tests */
    uint64_t function;        /* stands for the one with which the last of them began */
    int64_t threads, running; /* how many have begun it, and have not ended it */
} TestOrder;

/* Whether a thread that begins with this function only joins the test in progress, or goes on with it. */
bool test_order_continues(const TestOrder *order, uint64_t function);
/* A thread begins a test. The books must have all of the test before it. */
bool test_order_begin(TestOrder *order, uint64_t function, Error *error);
/* Whether only repetitions are left. */
bool test_order_is_over(const TestOrder *order);
/* Fills in the measurement's regions. */
bool test_order_finish(TestOrder *order, Error *error);
