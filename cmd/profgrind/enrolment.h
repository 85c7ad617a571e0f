/* Finds the tests of a suite that cannot list them. The program enrols each test, by passing its function and name to
 * the suite. From then on, a call of that function begins that test. */
#pragma once

#include "profgrind/frames.h"

typedef struct {
    Function *function;
    Addr name, group; /* addresses of strings in the program; `group` may be 0 */
    Addr state;
    bool has_run;
} Enrolled;

/* At the entry of a function that has an enrolment. */
void enrolment_take(const Enrolment *enrolment, Function *taker);
/* Returns the test that this call of the function begins; or NULL. */
const Enrolled *enrolment_find(const Function *function);
