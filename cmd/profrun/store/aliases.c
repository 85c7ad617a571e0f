#include "store/aliases.h"

Strings aliases_of_function(Aliases aliases, const char *function)
{
    EACH (alias, aliases)
        if (equal(alias->function, function))
            return alias->names;
    return (Strings){0};
}

json_t *aliases_to_json(Aliases aliases)
{
    json_t *object = aliases.count ? json_object() : NULL;
    EACH (alias, aliases)
        json_object_set_new(object, alias->function, json_texts(alias->names));
    return object;
}

Aliases aliases_from_json(Fields *fields, const json_t *stored)
{
    Aliases aliases = {0};
    json_t *object = field_object(fields, stored, "aliases"), *names;
    const char *function;
    json_object_foreach (object, function, names)
        PUSH(fields->arena, aliases, (Alias){copy(fields->arena, function), field_texts(fields, object, function)});
    return aliases;
}
