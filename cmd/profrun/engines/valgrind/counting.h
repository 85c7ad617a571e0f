/* What the two engines that count instructions, profgrind and callgrind, decide and say alike. */
#pragma once

#include "engines/books.h"

typedef struct {
    bool uses_markers;     /* some regions are markers */
    bool may_meet_markers; /* or may turn out to be, in a library that is loaded later */
    bool follows_exec;
    unsigned macros;            /* the CALLGRIND_* macros in the program */
    const char *reason_to_wait; /* for a marker or a request, before anything is counted; or NULL */
    bool schedules_fairly;      /* which threads run while a region is open decides its count */
} Counting;

Counting counting_for(const Job *job);
/* As the tool counts them, with Ir first. */
Events counting_events(const Job *job);
/* NAME=VALUE for each variable that a program with that file in it needs, unless the user has chosen otherwise. */
Strings counting_variables(Arena *arena, const Job *job, const Object *object);
/* Sets those of the files that are known, and of `interpreter`, which may be NULL. */
void counting_set_variables(Execution *execution, const Object *interpreter);
bool is_python(const Object *object);
/* Of macros that the profile does not expect. */
void counting_warn_of_macros(const Job *job, const Counting *counting, Caveats *caveats);

/* The program has made a request that the plan did not foresee, if it has. */
void counting_warn_of_stop(const Job *job, const Counting *counting, Measurement *measurement);
void counting_warn_of_zeroing(const Job *job, const Counting *counting, Measurement *measurement);
void counting_warn_of_interleaving(const Job *job, const char *region, Measurement *measurement);
/* `are_joined` says that they should have gone different ways. */
void counting_warn_of_overlap(const Job *job, const char *region, bool are_joined, Measurement *measurement);
void counting_warn_of_open_window(const Job *job, const Region *region, Measurement *measurement);

/* `calls_seen` counts the skipped ones too. `has_started` says that counting was on at some time. */
const char *counting_why_empty(const Job *job, const Counting *counting, const Target *target, Count calls_seen,
                               bool has_started);
/* Carries out `profrun ctl dump`, once the books have all that was counted. */
bool counting_answer_dump(Books *books, pid_t pid, const char *label, Error *answer);
