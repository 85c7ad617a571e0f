/* The names in a callgrind file, and the numbers that stand for them. Memory grows with the number of names, however
 * far apart their numbers are. */
#pragma once

#include "base/intern.h"
#include "base/table.h"

typedef struct {
    Name name;
    uint64_t recursion;
    const char *context; /* valid only during the call; "" for none */
} FunctionName;

/* What a name's number stands for: an index into the reader's lists, plus one; or 0 until the name is defined. Numbers
 * are looked up in no order, so cache misses dominate the time, and a small slot causes fewer. */
typedef uint32_t Slot;

/* The slots of one kind of name, in pages. */
typedef struct {
    VECTOR(Slot *) low_pages; /* by number */
    Table high_pages;
} Names;

Names names_empty(void);
/* Finds the slot for `value`. "(7) name" defines name 7, and "(7)" uses it. `text` gets the name, or NULL for a use. A
 * name without a number gets the slot `unnumbered`. Returns NULL if there are too many numbers. */
Slot *names_find(Arena *arena, Names *names, char *value, char **text, Slot *unnumbered, bool *is_undefined);
/* One file may be spelled in several ways, such as build/../src/a.c and src/a.c. Returns the spelling that was seen
 * first. `spellings` may be a zeroed table. */
Name first_spelling(Arena *arena, Table *spellings, Name path);
/* f'2'g'h is a recursive call of f, called by g, called by h. The apostrophe of a Rust lifetime, as in &'a or <'a>, is
 * not a separator. */
FunctionName parse_function_name(char *text);
size_t length_without_blanks(const char *text);
