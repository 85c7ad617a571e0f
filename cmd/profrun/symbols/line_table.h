/* From an address in an object to its line in the source. Only the units that are asked about are read, and code that
 * the linker dropped has no lines. What is returned lasts until the object is closed. */
#pragma once

#include <elfutils/libdw.h>

#include "base/intern.h"
#include "symbols/line_program.h"
#include "symbols/object.h"

/* "???" and 0 where it is not known. Code that the compiler gave to no line has a file, and line 0. */
typedef struct {
    Name file; /* spelled as callgrind spells it */
    uint32_t line;
} SourcePosition;

/* The address is as linked. For the main thread only. */
SourcePosition object_position_at(const Object *object, uint64_t address);
/* Does the slow part of the first lookup ahead of time. */
void object_read_lines(const Object *object);

typedef struct {
    CodeRange range;
    size_t number;       /* in the order of the file */
    const LineRow *rows; /* the last only marks the end */
    size_t count;
} LineSequence;

typedef struct {
    const char *folder; /* where the compiler ran; or NULL */
    LineFiles files;
    Name *spellings; /* for each file, once object_position_at has met it */
    VECTOR(LineSequence) sequences;
} UnitLines;

/* These intern nothing. A unit that has no line table gets an empty one. */
const UnitLines *unit_lines(const Object *object, Dwarf_Die *unit);
/* NULL if there is none. */
const LineRow *unit_lines_row_at(const UnitLines *lines, uint64_t address);
/* The file's path as the table lists it, which may be relative to `folder`. NULL if no file has that number. */
const char *unit_lines_path(Arena *arena, const UnitLines *lines, size_t file);
/* Like unit_lines_path, but joined to `folder`. */
const char *unit_lines_full_path(Arena *arena, const UnitLines *lines, size_t file);
