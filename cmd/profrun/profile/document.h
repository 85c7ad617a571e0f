/* YAML as a tree, with aliases and merge keys resolved. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct Node Node;

typedef struct {
    const Node *key, *value; /* a list's items have no key */
} Member;

struct Node {
    enum { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP } kind;
    Place place;
    const char *text; /* of a scalar or a null, as written */
    VECTOR(Member) members;
    size_t weight; /* its size, with every alias expanded */
};

const Node *document_read(Arena *arena, const char *path, Error *error);
