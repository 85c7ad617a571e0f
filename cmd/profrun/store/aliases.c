#include "store/aliases.h"

#include "symbols/pattern.h"

void aliases_add(Arena *arena, Aliases *aliases, const char *function, const char *shown)
{
    Name name = intern(function);
    size_t row = 0;
    while (row < aliases->count && aliases->items[row].function != name)
        row++;
    if (row == aliases->count)
        PUSH(arena, *aliases, (Alias){.function = name});
    Strings *names = &AT(*aliases, row)->names;
    strings_add_once(arena, names, intern(shown));
    SORT(*names, compare_strings);
}

void aliases_join(Arena *arena, Aliases *into, Aliases from)
{
    EACH (alias, from)
        EACH (name, alias->names)
            aliases_add(arena, into, alias->function, *name);
}

Strings aliases_of_function(Arena *arena, Aliases aliases, const char *function)
{
    Pattern pattern = pattern_compile(arena, function);
    Strings names = {0};
    EACH (alias, aliases)
        if (equal(alias->function, function) || pattern_match_name(&pattern, alias->function) == MATCH_WHOLE)
            EACH (name, alias->names)
                PUSH(arena, names, *name);
    return names;
}

json_t *aliases_to_json(Aliases aliases)
{
    json_t *object = aliases.count ? json_object() : NULL;
    EACH (alias, aliases)
        json_put(object, alias->function, json_texts(alias->names));
    return object;
}

Aliases aliases_from_json(Fields *fields, const json_t *stored)
{
    Aliases aliases = {0};
    json_t *object = field_object(fields, stored, "aliases"), *names;
    const char *function;
    json_object_foreach (object, function, names)
        PUSH(fields->arena, aliases, (Alias){intern(function), field_texts(fields, object, function)});
    return aliases;
}
