#include "store/json_fields.h"

void fields_reject(Fields *fields, const char *key)
{
    if (!fields->wrong_key)
        fields->wrong_key = copy(fields->arena, key);
}

/* The member, if it has the right type. */
static json_t *checked(Fields *fields, const char *key, json_t *value, bool has_right_type)
{
    if (value && !json_is_null(value) && !has_right_type)
        fields_reject(fields, key);
    return has_right_type ? value : NULL;
}

json_t *field_object(Fields *fields, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return checked(fields, key, value, json_is_object(value));
}

json_t *field_array(Fields *fields, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return checked(fields, key, value, json_is_array(value));
}

const char *field_text(Fields *fields, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return checked(fields, key, value, json_is_string(value)) ? copy(fields->arena, json_string_value(value)) : NULL;
}

Name field_name(Fields *fields, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return checked(fields, key, value, json_is_string(value)) ? intern(json_string_value(value)) : NULL;
}

void field_names(Fields *fields, const json_t *object, const char *const *keys, Name *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        names[i] = field_name(fields, object, keys[i]);
}

Strings field_texts(Fields *fields, const json_t *object, const char *key)
{
    Strings texts = {0};
    const json_t *array = field_array(fields, object, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        if (checked(fields, key, item, json_is_string(item)))
            PUSH(fields->arena, texts, copy(fields->arena, json_string_value(item)));
    }
    return texts;
}

Count field_count(Fields *fields, const json_t *object, const char *key, Count otherwise)
{
    Count count = 0;
    json_t *value = json_object_get(object, key);
    return checked(fields, key, value, json_to_count(value, &count)) ? count : otherwise;
}

double field_real(Fields *fields, const json_t *object, const char *key, double otherwise)
{
    json_t *value = json_object_get(object, key);
    return checked(fields, key, value, json_is_number(value)) ? json_number_value(value) : otherwise;
}

bool field_flag(Fields *fields, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return checked(fields, key, value, json_is_boolean(value)) && json_is_true(value);
}

json_t *json_text_if_any(const char *text)
{
    return text ? json_text(text) : NULL;
}

json_t *json_true_if(bool flag)
{
    return flag ? json_true() : NULL;
}

json_t *json_texts_if_any(Strings texts)
{
    return texts.count ? json_texts(texts) : NULL;
}

json_t *names_json(const char *const *keys, const Name *names, size_t count)
{
    json_t *object = NULL;
    for (size_t i = 0; i < count; i++)
        if (names[i]) {
            object = object ? object : json_object();
            json_put(object, keys[i], json_text(names[i]));
        }
    return object;
}

json_t *calls_json(Count calls)
{
    return calls == UNKNOWN_CALLS ? json_null() : json_integer(calls);
}

json_t *counts_json(const Events *events, const Count *counts)
{
    json_t *object = json_object();
    for (size_t i = 0; i < events->count; i++)
        json_put(object, events->names[i], json_integer(counts[i]));
    return object;
}
