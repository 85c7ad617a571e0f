/* Readers for the kinds of value that profile keys take. Each takes the spellings that people use, and refuses an
 * ambiguous one with its place. */
#pragma once

#include "profile/document.h"
#include "profile/profile.h"

typedef struct {
    Arena *arena;
    const char *key; /* for messages */
    Error *error;
} KeyReader;

/* Whether two spellings differ only in letter case and in `_` for `-`. */
bool same_key(const char *a, const char *b);
/* UNSET unless the text is one of YAML's ways to say yes or no. */
Choice parse_choice(const char *text);
/* 1500000, 1.5M, 1_500_000, 1,500,000 or 1.5e6. */
bool parse_amount(const char *text, long double *amount);
/* "4MiB" in bytes, or "2.5 ms" in nanoseconds. */
bool parse_amount_with_unit(const char *text, long double *amount, Unit *unit);
/* Seconds from 90, 1.5s, 500ms, 10m, 1h30m or "2 minutes". */
bool parse_duration(const char *text, double *seconds);

/* The index of the node's text in `words`, which ends with NULL; or -1. */
int read_one_of(KeyReader *reader, const Node *node, const char *const *words);
/* Bit N is set for word N. */
bool read_flags(KeyReader *reader, const Node *node, const char *const *words, unsigned *flags);
bool read_number(KeyReader *reader, const Node *node, int64_t lowest, int64_t highest, int64_t *number);
bool expect_map(KeyReader *reader, const Node *node);

/* These readers go in the tables of keys.c. The comment beside each gives the type that `field` points at. */
bool read_string(KeyReader *reader, const Node *node, void *field);      /* LocatedText */
bool read_names(KeyReader *reader, const Node *node, void *field);       /* LocatedTexts */
bool read_arguments(KeyReader *reader, const Node *node, void *field);   /* LocatedTexts */
bool read_choice(KeyReader *reader, const Node *node, void *field);      /* Choice */
bool read_duration(KeyReader *reader, const Node *node, void *field);    /* double */
bool read_environment(KeyReader *reader, const Node *node, void *field); /* Strings */
