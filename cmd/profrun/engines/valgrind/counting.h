/* What the two engines that count instructions, profgrind and callgrind, have in common: decisions and warnings. */
#pragma once

#include "engines/books.h"

typedef struct {
    bool uses_markers;     /* some regions are markers */
    bool may_meet_markers; /* markers may turn up in a library that is loaded later */
    bool follows_exec;
    unsigned macros;            /* the CALLGRIND_* macros in the program */
    const char *reason_to_wait; /* why counting waits for a marker or a request; or NULL */
    bool schedules_fairly;      /* use --fair-sched, since the order of threads can change a region's count */
} Counting;

Counting counting_for(const Job *job);
/* The events in the tool's order, with Ir first. */
Events counting_events(const Job *job);
/* NAME=VALUE for each environment variable that a program with this object needs, unless the user has chosen
 * otherwise. */
Strings counting_variables(Arena *arena, const Job *job, const Object *object);
/* Sets those variables for the program's known objects, and for `interpreter`, which may be NULL. */
void counting_set_variables(Execution *execution, const Object *interpreter);
bool is_python(const Object *object);
/* Warns of CALLGRIND_* macros in the program that the profile does not expect. */
void counting_warn_of_macros(const Job *job, const Counting *counting, Caveats *caveats);

/* Call these when the program stops instrumentation or zeroes the counts. They warn if the plan did not foresee
 * that. */
void counting_warn_of_stop(const Job *job, const Counting *counting, Measurement *measurement);
void counting_warn_of_zeroing(const Job *job, const Counting *counting, Measurement *measurement);
void counting_warn_of_interleaving(const Job *job, const char *region, Measurement *measurement);
/* `are_joined` says that the overlapping calls should have been kept apart, as when `skip` or `count` wants only
 * some. */
void counting_warn_of_overlap(const Job *job, const char *region, bool are_joined, Measurement *measurement);
void counting_warn_of_open_window(const Job *job, const Region *region, Measurement *measurement);

/* `calls_seen` counts the skipped ones too. `has_started` says that counting was on at some time. */
const char *counting_why_empty(const Job *job, const Counting *counting, const Target *target, Count calls_seen,
                               bool has_started);
/* Carries out `profrun ctl dump`, once the books have all that was counted. */
bool counting_answer_dump(Books *books, pid_t pid, const char *label, Error *answer);
