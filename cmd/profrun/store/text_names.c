#include "store/text_names.h"

typedef struct {
    Name file, marks;
    Name name;
} NamedText;

Name name_of_text(TextNames *names, const OutlineLine *line)
{
    if (!line->text || !line->text->marks)
        return NULL;
    if (!names->names.key_size)
        names->names = (Table){.key_size = offsetof(NamedText, name), .row_size = sizeof(NamedText)};
    NamedText *named = table_put(names->arena, &names->names, &(NamedText){line->file, line->text->marks, NULL});
    for (int number = 1; !named->name; number++) {
        Name name = number == 1 ? line->file : intern(format(names->arena, "%d/%s", number, line->file));
        if (!json_object_get(names->stored, name))
            json_put(names->stored, named->name = name, json_text(named->marks));
    }
    return named->name;
}

const Table *texts_from_json(Fields *fields, json_t *stored)
{
    Table *texts = NEW(fields->arena, Table, 1);
    *texts = SOURCE_TEXTS;
    const char *name;
    json_t *marks;
    json_object_foreach (stored, name, marks)
        ((SourceText *)table_put(fields->arena, texts, &(Name){intern(name)}))->marks =
            field_name(fields, stored, name);
    return texts;
}
