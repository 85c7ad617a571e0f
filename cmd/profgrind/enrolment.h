/* The tests of a suite that cannot list them. The program hands each one's function and name to the suite, and from
 * then on an entry of that function begins that test. */
#pragma once

#include "profgrind/frames.h"

typedef struct {
    Function *function;
    Addr name, group; /* of their texts; the second may be 0 */
    Addr state;
    bool has_run;
} Enrolled;

/* At the entry of a function that has an enrolment. */
void enrolment_take(const Enrolment *enrolment, Function *taker);
/* At a function's entry: the test that it begins; or NULL. */
const Enrolled *enrolment_find(const Function *function);
