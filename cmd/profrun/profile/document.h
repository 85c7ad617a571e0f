/* A YAML file as a tree, with aliases and merge keys resolved. libyaml decodes it, from UTF-8 or from UTF-16 with a
 * byte-order mark. Every node knows its place, all text is UTF-8, and no mapping has a key twice. */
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

/* `text` gets the file's content, unless it is NULL. */
const Node *document_read(Arena *arena, const char *path, Text *text, Error *error);
