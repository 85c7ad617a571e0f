/* Names the source texts (see analysis/source_text.h) that a baseline stores. Each is stored once, under its file's
 * name. A second text with the same file name, such as an older version left by a partial save, is stored as
 * "2/NAME". */
#pragma once

#include "analysis/outline.h"
#include "store/json_fields.h"

/* The caller sets `arena` and `stored`. `stored` is a JSON object that receives each text's line hashes under its
 * name. */
typedef struct {
    Arena *arena;
    json_t *stored;
    Table names;
} TextNames;

/* NULL if the line's text is not known. */
Name name_of_text(TextNames *names, const OutlineLine *line);
/* A table of SourceText, keyed by the stored names. */
const Table *texts_from_json(Fields *fields, json_t *stored);
