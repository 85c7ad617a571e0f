/* A routine is a library function whose cost the tool keeps apart. The cost of libc's routines varies for the same
 * work, with the alignment of their data and the state of the heap. So the tool also counts their work: their calls,
 * and the bytes that each call had to examine or write. */
#pragma once

#include <stdint.h>

/* Which bytes count as a routine's work. The routine's arguments are in brackets. */
typedef enum {
    BYTES_NONE,
    BYTES_ASKED,           /* as `count` says */
    BYTES_OF_ARRAY,        /* (count, size) */
    BYTES_TO_END,          /* (text) */
    BYTES_COPIED,          /* (target, text) */
    BYTES_APPENDED,        /* (target, text): those of both */
    BYTES_TO_MATCH,        /* (memory, character) */
    BYTES_BACK_TO_MATCH,   /* the same from its end */
    BYTES_TO_MATCH_OR_END, /* (text, character) */
    BYTES_TO_DIFFERENCE,   /* (memory, memory) */
    BYTES_OF_EQUAL_TEXT,   /* (text, text) */
    BYTES_OF_LIKE_TEXT,    /* the same in any letter case */
    BYTES_IN_SET,          /* (text, set) */
    BYTES_OUTSIDE_SET,     /* (text, set) */
    BYTES_TO_SUBSTRING,    /* (text, text): those that a plain search compares */
} RoutineMeasure;

typedef struct {
    const char *name;
    uint8_t measure;
    uint8_t count; /* the argument, from 1, that bounds the number of characters; or 0 */
    uint8_t is_wide;
    uint8_t is_allocator;
} RoutineKind;

enum { NO_ROUTINE, ROUTINE_BINDING, ROUTINE_COLLECTOR, ROUTINE_FREE };

/* Stored files use these names. Where two routines share their code, the first name is used for both. */
static const RoutineKind routine_kinds[] = {
    [NO_ROUTINE] = {.name = ""},
    [ROUTINE_BINDING] = {.name = "lazy binding"},
    [ROUTINE_COLLECTOR] = {.name = "garbage collector"},
    [ROUTINE_FREE] = {"free", .is_allocator = 1},
    {"malloc", BYTES_ASKED, 1, .is_allocator = 1},
    {"calloc", BYTES_OF_ARRAY, .is_allocator = 1},
    {"realloc", BYTES_ASKED, 2, .is_allocator = 1},
    {"memalign", BYTES_ASKED, 2, .is_allocator = 1},
    {"aligned_alloc", BYTES_ASKED, 2, .is_allocator = 1},
    {"posix_memalign", BYTES_ASKED, 3, .is_allocator = 1},
    {"memcpy", BYTES_ASKED, .count = 3},
    {"memmove", BYTES_ASKED, .count = 3},
    {"mempcpy", BYTES_ASKED, .count = 3},
    {"memset", BYTES_ASKED, .count = 3},
    {"memcmp", BYTES_TO_DIFFERENCE, .count = 3},
    {"memchr", BYTES_TO_MATCH, .count = 3},
    {"memrchr", BYTES_BACK_TO_MATCH, .count = 3},
    {"rawmemchr", .measure = BYTES_TO_MATCH},
    {"strlen", .measure = BYTES_TO_END},
    {"strnlen", BYTES_TO_END, .count = 2},
    {"strcpy", .measure = BYTES_COPIED},
    {"stpcpy", .measure = BYTES_COPIED},
    {"strncpy", BYTES_ASKED, .count = 3},
    {"stpncpy", BYTES_ASKED, .count = 3},
    {"strcat", .measure = BYTES_APPENDED},
    {"strncat", BYTES_APPENDED, .count = 3},
    {"strcmp", .measure = BYTES_OF_EQUAL_TEXT},
    {"strncmp", BYTES_OF_EQUAL_TEXT, .count = 3},
    {"strcasecmp", .measure = BYTES_OF_LIKE_TEXT},
    {"strncasecmp", BYTES_OF_LIKE_TEXT, .count = 3},
    {"strchr", .measure = BYTES_TO_MATCH_OR_END},
    {"strchrnul", .measure = BYTES_TO_MATCH_OR_END},
    {"strrchr", .measure = BYTES_TO_END},
    {"strspn", .measure = BYTES_IN_SET},
    {"strcspn", .measure = BYTES_OUTSIDE_SET},
    {"strpbrk", .measure = BYTES_OUTSIDE_SET},
    {"strstr", .measure = BYTES_TO_SUBSTRING},
    {"wmemset", BYTES_ASKED, 3, .is_wide = 1},
    {"wmemcmp", BYTES_TO_DIFFERENCE, 3, .is_wide = 1},
    {"wmemchr", BYTES_TO_MATCH, 3, .is_wide = 1},
    {"wcslen", BYTES_TO_END, .is_wide = 1},
    {"wcsnlen", BYTES_TO_END, 2, .is_wide = 1},
    {"wcscpy", BYTES_COPIED, .is_wide = 1},
    {"wcscmp", BYTES_OF_EQUAL_TEXT, .is_wide = 1},
    {"wcsncmp", BYTES_OF_EQUAL_TEXT, 3, .is_wide = 1},
    {"wcschr", BYTES_TO_MATCH_OR_END, .is_wide = 1},
    {"wcsrchr", BYTES_TO_END, .is_wide = 1},
};

enum { ROUTINE_KINDS = sizeof routine_kinds / sizeof *routine_kinds };
