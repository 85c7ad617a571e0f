/* Reads the members of a stored JSON object as typed values. A member that is absent or null gives the default. A
 * member of the wrong type also gives the default, and its key is recorded, so that a series of reads needs only one
 * check at the end. */
#pragma once

#include "base/json.h"
#include "costs/events.h"

typedef struct {
    Arena *arena;          /* owns the strings that are read */
    const char *wrong_key; /* the first member that had the wrong type; or NULL */
} Fields;

const char *field_text(Fields *fields, const json_t *object, const char *key);
Name field_name(Fields *fields, const json_t *object, const char *key);
/* Reads what names_json writes. */
void field_names(Fields *fields, const json_t *object, const char *const *keys, Name *names, size_t count);
Strings field_texts(Fields *fields, const json_t *object, const char *key);
Count field_count(Fields *fields, const json_t *object, const char *key, Count otherwise);
double field_real(Fields *fields, const json_t *object, const char *key, double otherwise);
bool field_flag(Fields *fields, const json_t *object, const char *key);
json_t *field_object(Fields *fields, const json_t *object, const char *key);
json_t *field_array(Fields *fields, const json_t *object, const char *key);
void fields_reject(Fields *fields, const char *key);

/* These return NULL for an absent, false or empty value, so that json_put leaves the member out. */
json_t *json_text_if_any(const char *text);
json_t *json_true_if(bool flag);
json_t *json_texts_if_any(Strings texts);
/* An object of the names that are not NULL; NULL if all are. */
json_t *names_json(const char *const *keys, const Name *names, size_t count);
/* null for UNKNOWN_CALLS. */
json_t *calls_json(Count calls);
/* {"Ir": 186050} */
json_t *counts_json(const Events *events, const Count *counts);
