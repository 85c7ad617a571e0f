/* The ELF files that a run will load, as far as they can be known before it. Each file is there once, under its real
 * path. */
#pragma once

#include "symbols/object.h"

typedef VECTOR(Object *) Objects;

typedef struct {
    const char *name; /* as the user gave it */
    const char *path;
    const char *cwd;
    Strings environment;
    Object *executable; /* NULL for a script */
    Objects objects;    /* the executable and its libraries, then what `object` keys add */
    size_t linked_count;
} Program;

/* `name`, `path`, `cwd` and `environment` must be set. Close the program even if this fails. */
bool program_open(Arena *arena, Program *program, Error *error);
/* Finds a file by its path, or a linked library by its name, and adds it and its libraries. */
Object *program_add_object(Arena *arena, Program *program, const char *name, Error *error);
void program_close(Program *program);

bool program_links(const Program *program, const Object *object);
/* The first of the user's own files that imports the function, or NULL. */
const Object *program_user_of(const Program *program, const char *function);
/* The first of the user's own files that imports or defines the function, or NULL. */
const Object *program_holder_of(const Program *program, const char *function);
/* Whether the marker library is linked in, and whether the program opens regions with it. */
bool program_has_marker_library(const Program *program);
bool program_has_markers(const Program *program);

enum { MACRO_ZERO = 1 << 1, MACRO_TOGGLE = 1 << 2, MACRO_DUMP = 1 << 3, MACRO_START = 1 << 4, MACRO_STOP = 1 << 5 };
/* The CALLGRIND_* macros that the user's own files hold. */
unsigned program_macros(const Program *program);
