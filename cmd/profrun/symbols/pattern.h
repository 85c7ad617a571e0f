/* A function's name as the user wrote it, and what it matches. The rules are in profrun-profile(5). */
#pragma once

#include "symbols/signature.h"

/* From the weakest to the strongest. A name means only its strongest matches. */
typedef enum {
    MATCH_NONE,
    MATCH_PAST_INLINE_NAMESPACE, /* fmt::format is fmt::v9::format */
    MATCH_TAIL,
    MATCH_WHOLE,
} Match;

typedef struct {
    const char *text;
    Signature signature;
    const char *glob, *lower_glob;
    bool has_wildcard;
    /* A word that every matching symbol holds, so that few need demangling. It may be "". */
    const char *needle, *lower_needle;
    /* Like `needle`, but from the last scope. `needle` is the longest word, which may be a library's namespace that is
     * in every symbol. */
    const char *last_needle;
    Strings inline_namespaces; /* in addition to those that are named like a version, such as v9 */
} Pattern;

Pattern pattern_compile(Arena *arena, const char *text);
/* A quick test that saves demangling most symbols. It is false only if the symbol cannot match. */
bool pattern_may_match(const Pattern *pattern, const char *symbol);
Match pattern_match_symbol(const Pattern *pattern, const char *symbol);
/* For a name that is demangled already, as in a callgrind file. */
Match pattern_match_name(const Pattern *pattern, const char *name);
/* A demangled name without the return type that C++ templates have in front. */
const char *without_return_type(const char *name);

/* A demangled name without its return type, parameters and template arguments. */
const char *brief_name(Arena *arena, const char *name);
