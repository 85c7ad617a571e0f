/* What valgrind's log says has gone wrong, in plain words. The log also repeats paths, arguments and labels, so a
 * message is known by how it begins, and never by words that it holds somewhere. */
#pragma once

#include "base/caveats.h"

/* Set `arena`, and zero the rest. */
typedef struct {
    Arena *arena;
    const char *failure; /* why valgrind gave up; or NULL */
    Caveats caveats;
    bool is_failure_vague;     /* a later line may say more */
    const char *object;        /* the one whose debug information it is reading; or NULL */
    const char *debug_problem; /* of that one, once it has been looked into */
    Strings own_objects;       /* all that it has met and that are not the system's */
    size_t examined;           /* how many of those have been checked for a supplementary file */
    bool has_supplement;
} Complaints;

/* `message` is one line, without its ==PID== or --PID--. */
void complaints_read(Complaints *complaints, const char *message);

/* Says that valgrind has begun to read this file. */
void complaints_note_object(Complaints *complaints, const char *path);
