#include "base/json.h"

#include "base/files.h"
#include "base/text_file.h"
#include "base/unicode.h"

enum { MAX_STORED_FILE_SIZE = 64 << 20 };
#define STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(15))

json_t *json_text(const char *string)
{
    SCRATCH(arena);
    return json_string(as_utf8(&arena, string));
}

json_t *json_texts(Strings strings)
{
    json_t *array = json_array();
    EACH (string, strings)
        json_array_append_new(array, json_text(*string));
    return array;
}

bool json_to_count(const json_t *value, int64_t *count)
{
    double real = json_real_value(value);
    if (json_is_real(value) && real > -0x1p53 && real < 0x1p53) {
        *count = (int64_t)real;
        return (double)*count == real;
    }
    *count = json_integer_value(value);
    return json_is_integer(value);
}

void json_put(json_t *object, const char *key, json_t *value)
{
    SCRATCH(arena);
    if (value)
        json_object_set_new(object, as_utf8(&arena, key), value);
}

json_t *json_child(json_t *object, const char *key)
{
    SCRATCH(arena);
    key = as_utf8(&arena, key);
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

static bool check_format(const json_t *stored, const char *path, int newest, Error *error)
{
    int64_t version;
    if (!json_to_count(json_object_get(stored, "format"), &version) || version < 1)
        return FAIL(error, "%s has no \"format\" number, so profrun did not write it", path);
    return version <= newest ||
           FAIL(error, "%s has format %lld, which is newer than this profrun reads (%d); upgrade profrun", path,
                (long long)version, newest);
}

json_t *json_read(const char *path, size_t flags, Error *error)
{
    SCRATCH(arena);
    Text content;
    if (!read_text(&arena, path, MAX_STORED_FILE_SIZE, &content, error))
        return NULL;
    json_error_t problem;
    json_t *stored = json_loadb(content.data, content.length, flags, &problem);
    if (!stored && !is_utf8_text(&content))
        fail_on_encoding(path, &content, 1, error);
    else if (!stored)
        error_set(error, STATUS_FAILED, "%s:%d:%d: damaged JSON: %s%s", path, problem.line, problem.column,
                  problem.text, strstr(content.data, "\n<<<<<<<") ? "\n  it holds an unresolved merge conflict" : "");
    return stored;
}

json_t *json_read_stored(const char *path, int newest, Error *error)
{
    json_t *stored = json_read(path, JSON_REJECT_DUPLICATES, error);
    if (!stored || check_format(stored, path, newest, error))
        return stored;
    json_decref(stored);
    return NULL;
}

bool json_write_file(const json_t *value, const char *path, size_t flags, Error *error)
{
    SCRATCH(arena);
    NewFile file;
    if (!new_file_open(&arena, &file, path, error))
        return false;
    json_dumpf(value, file.stream, STYLE | flags);
    fputc('\n', file.stream);
    return new_file_commit(&file, error);
}

void json_print(json_t *value, FILE *out)
{
    json_dumpf(value, out, STYLE);
    fputc('\n', out);
    json_decref(value);
}

Strings json_strings(Arena *arena, const json_t *array)
{
    Strings strings = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            PUSH(arena, strings, copy(arena, json_string_value(json_array_get(array, i))));
    return strings;
}
