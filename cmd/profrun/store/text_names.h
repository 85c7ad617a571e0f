/* The texts of source files in a baseline. Each is stored once, under its file's name; another of that name, such as an
 * older version that a partial save has left, as "2/NAME". */
#pragma once

#include "analysis/outline.h"
#include "store/json_fields.h"

/* Set `arena` and `stored`, an object that gets each text's marks by its name. */
typedef struct {
    Arena *arena;
    json_t *stored;
    Table names;
} TextNames;

/* NULL if the line's text is not known. */
Name name_of_text(TextNames *names, const OutlineLine *line);
/* By those names. */
const Table *texts_from_json(Fields *fields, json_t *stored);
