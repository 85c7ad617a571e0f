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

/* What a name's number stands for: an index of the reader's, plus one; or 0 until it is defined. It is small because
 * numbers come in no order, so that the time to look one up is that of a cache miss. */
typedef uint32_t Slot;

/* The slots of one kind of name, in pages. */
typedef struct {
    VECTOR(Slot *) low_pages; /* by number */
    Table high_pages;
} Names;

Names names_empty(void);
/* "(7) name" defines name 7, and "(7)" uses it. `text` is left NULL for a use. A name without a number
 * gets `unnumbered`. NULL if there are too many. */
Slot *names_find(Arena *arena, Names *names, char *value, char **text, Slot *unnumbered, bool *is_undefined);
/* One file may be spelled in several ways, such as build/../src/a.c and src/a.c. This gives them all the spelling
 * that came first. `spellings` may be zeroed. */
Name first_spelling(Arena *arena, Table *spellings, Name path);
/* f'2'g'h is f, in recursion, called by g, called by h. Rust's &'a and <'a> part nothing. */
FunctionName parse_function_name(char *text);
size_t length_without_blanks(const char *text);
