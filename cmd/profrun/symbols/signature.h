/* A function's name taken apart, in one spelling for all languages. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *name;
    const char *arguments; /* of a template, with their brackets; or "" */
    bool is_operator;
} Scope;

typedef struct {
    VECTOR(Scope) scopes;   /* the function's own name is the last */
    const char *parameters; /* NULL if none are given */
    const char *trait;      /* from Rust's <Type as Trait>, or NULL */
    bool is_const;
} Signature;

/* Takes a demangled name, or one that a user typed. */
Signature signature_parse(Arena *arena, const char *name);
/* The scopes joined by "::". The first `with_arguments` of them keep their template arguments. */
const char *signature_path(Arena *arena, const Signature *signature, size_t with_arguments);
