#include "run/history/kept.h"

#include <inttypes.h>
#include <unistd.h>

#include "store/json_fields.h"
#include "store/ownership.h"

enum { KEPT_FORMAT = 1 };

static const char *const outcomes[] = {"ran", "unbuilt", "unrun"};

static const char *path_of(Arena *arena, const char *folder, const char *commit)
{
    return format(arena, "%s/%s.json", folder, commit);
}

/* A path may hold any bytes, and must be read back unchanged. So `%` and each byte that is not ASCII is written as
 * %XX. */
static json_t *path_json(const char *path)
{
    SCRATCH(arena);
    Text text = {.arena = &arena};
    for (; *path; path++)
        text_printf(&text, *path == '%' || (*path & 0x80) ? "%%%02x" : "%c", (unsigned char)*path);
    return json_string(text_string(&text));
}

static Name path_from_json(const json_t *value)
{
    SCRATCH(arena);
    Text path = {.arena = &arena};
    for (const char *at = json_string_value(value); at && *at; at++) {
        bool is_coded = *at == '%' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0;
        text_add_char(&path, (char)(is_coded ? hex_digit(at[1]) * 16 + hex_digit(at[2]) : *at));
        at += is_coded ? 2 : 0;
    }
    return intern(text_string(&path));
}

/* Each row is one Name or two, and they all go into one array. */
static json_t *rows_json(const Table *table)
{
    json_t *array = json_array();
    for (size_t i = 0; i < table->count * table->row_size / sizeof(Name); i++)
        json_array_append_new(array, path_json(((const Name *)(const void *)table->rows)[i]));
    return array;
}

static void read_rows(Fields *fields, const json_t *object, const char *key, Table *table)
{
    const json_t *array = field_array(fields, object, key);
    size_t width = table->row_size / sizeof(Name);
    if (!array || json_array_size(array) % width)
        fields_reject(fields, key);
    for (size_t i = 0; i + width <= json_array_size(array); i += width) {
        Name *row = table_put(fields->arena, table, &(Name){path_from_json(json_array_get(array, i))});
        row[width - 1] = path_from_json(json_array_get(array, i + width - 1));
    }
}

static bool kept_from_json(Fields *fields, const json_t *object, Kept *kept)
{
    Name outcome = field_name(fields, object, "outcome"), tree = field_name(fields, object, "tree");
    *kept = (Kept){.reason = field_text(fields, object, "reason"),
                   .run = field_text(fields, object, "run"),
                   .top = path_from_json(json_object_get(object, "top")),
                   .sitting = field_name(fields, object, "sitting"),
                   .names = field_text(fields, object, "names"),
                   .was_cut_off = field_flag(fields, object, "cut_off"),
                   .footprint = NO_FOOTPRINT,
                   .inputs = TABLE(Name, UsedFile)};
    while (kept->outcome < KEPT_UNRUN && !equal_or_null(outcome, outcomes[kept->outcome]))
        kept->outcome++;
    kept->footprint.names = tree ? strtoull(tree, NULL, 16) : 0;
    read_rows(fields, object, "unbuilt", &kept->footprint.unbuilt);
    read_rows(fields, object, "used", &kept->footprint.used);
    read_rows(fields, object, "listed", &kept->footprint.listed);
    read_rows(fields, object, "inputs", &kept->inputs);
    return !fields->wrong_key && kept->sitting && kept->names &&
           (kept->outcome == KEPT_RAN ? kept->run && path_stays_inside(kept->run) : kept->reason && !kept->run);
}

Kept *kept_read(Arena *arena, const char *folder, const char *commit)
{
    Error ignored;
    const char *path = path_of(arena, folder, commit);
    json_t *object = is_file(path) ? json_read_stored(path, KEPT_FORMAT, &ignored) : NULL;
    Kept *kept = object ? NEW(arena, Kept, 1) : NULL;
    bool ok = object && kept_from_json(&(Fields){.arena = arena}, object, kept);
    json_decref(object);
    return ok ? kept : NULL;
}

bool kept_write(const Kept *kept, const char *folder, const char *commit, Error *error)
{
    SCRATCH(arena);
    const Footprint *footprint = &kept->footprint;
    json_t *object = json_pack("{s:i, s:s, s:o*, s:s*, s:o, s:s, s:o, s:s, s:o, s:o, s:o, s:o}", "format", KEPT_FORMAT,
                               "outcome", outcomes[kept->outcome], "reason", json_text_if_any(kept->reason), "run",
                               kept->run, "top", path_json(kept->top), "sitting", kept->sitting, "names",
                               json_text(kept->names), "tree", format(&arena, "%016" PRIx64, footprint->names),
                               "unbuilt", rows_json(&footprint->unbuilt), "used", rows_json(&footprint->used), "listed",
                               rows_json(&footprint->listed), "inputs", rows_json(&kept->inputs));
    json_put(object, "cut_off", json_true_if(kept->was_cut_off));
    bool ok = json_write_file(object, path_of(&arena, folder, commit), 0, error);
    json_decref(object);
    return ok;
}

void kept_remove(const char *folder, const char *commit)
{
    SCRATCH(arena);
    unlink(path_of(&arena, folder, commit));
    run_folder_remove(path_join(&arena, folder, commit));
}
