/* What valgrind's log says has gone wrong, in plain words. The log also repeats paths, arguments and labels, so a
 * message is recognised by its beginning, never by words in its middle. */
#pragma once

#include "base/caveats.h"

/* Set `arena`, and zero the rest. */
typedef struct {
    Arena *arena;
    const char *failure; /* why valgrind gave up; or NULL */
    Caveats caveats;
    bool is_failure_vague;     /* a later line may say more */
    const char *object;        /* the object whose debug information valgrind is reading; or NULL */
    const char *debug_problem; /* that object's problem, once it has been diagnosed */
    Strings own_objects;       /* the objects that valgrind has read, except the system's */
    size_t examined;           /* how many of those have been checked for a supplementary file */
    bool has_supplement;
} Complaints;

/* `message` is one line, without its ==PID== or --PID--. */
void complaints_read(Complaints *complaints, const char *message);

/* Says that valgrind has begun to read this file. */
void complaints_note_object(Complaints *complaints, const char *path);
