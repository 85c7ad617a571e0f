#include "store/baseline_writer.h"

#include <unistd.h>

#include "base/files.h"
#include "base/privacy.h"
#include "store/baseline.h"
#include "store/outline_json.h"
#include "store/record_json.h"
#include "store/result_json.h"
#include "store/upgrade.h"

#define REMOVE_IT "\n  to replace the baseline anyway, remove the file first"

static void print_key(FILE *out, const char *before, const char *key)
{
    json_t *text = json_string(key);
    fputs(before, out);
    json_dumpf(text, out, JSON_ENCODE_ANY);
    fputs(": ", out);
    json_decref(text);
}

/* Prints each item on a line of its own. */
static void print_list(FILE *out, const json_t *list, const char *indent)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        fprintf(out, "%c\n%s  ", i ? ',' : '[', indent);
        json_dumpf(json_array_get(list, i), out, JSON_ENCODE_ANY | JSON_COMPACT);
    }
    fprintf(out, "\n%s]", indent);
}

/* Prints the region's figures on the same line as its name, and each item of its lists on a line below. */
static void print_region(FILE *out, json_t *region)
{
    const char *key, *before = "{";
    json_t *value;
    json_object_foreach (region, key, value) {
        print_key(out, before, key);
        before = ", ";
        if (json_array_size(value))
            print_list(out, value, "    ");
        else
            json_dumpf(value, out, JSON_ENCODE_ANY);
    }
    fputc('}', out);
}

static void print_compact(FILE *out, json_t *value)
{
    json_dumpf(value, out, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS);
}

/* Prints each member on a line of its own, sorted by name. */
static void print_members(FILE *out, json_t *object, void (*print)(FILE *out, json_t *value))
{
    SCRATCH(arena);
    Strings names = {0};
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value)
        PUSH(&arena, names, name);
    SORT(names, compare_strings);
    fputc('{', out);
    EACH (key, names) {
        print_key(out, key == names.items ? "\n    " : ",\n    ", *key);
        print(out, json_object_get(object, *key));
    }
    fputs("\n  }", out);
}

static void print_baseline(FILE *out, json_t *stored)
{
    const char *key, *before = "{\n  ";
    json_t *value;
    json_object_foreach (stored, key, value) {
        print_key(out, before, key);
        before = ",\n  ";
        if (json_is_object(value))
            print_members(out, value, equal(key, "regions") ? print_region : print_compact);
        else if (json_array_size(value))
            print_list(out, value, "  ");
        else
            print_compact(out, value);
    }
    fputs("\n}\n", out);
}

static bool write_baseline(const char *path, const Record *record, Error *error)
{
    SCRATCH(arena);
    NewFile file;
    bool has_cases = false;
    EACH (result, record->regions)
        has_cases |= result->case_name != NULL;
    json_t *stored =
        json_pack("{s:i, s:s, s:o*, s:o*, s:o*, s:o*}", "format", STORED_FORMAT, "kind", "baseline", "profile",
                  json_text_if_any(record->profile), "cases", json_true_if(has_cases), "selection",
                  json_true_if(record->is_selection), "aliases", aliases_to_json(record->aliases));
    results_to_json(record->regions, FORM_PORTABLE, stored);
    bool ok =
        (outlines_to_json(record->regions, stored) || FAIL(error, "there is too little memory to write %s", path)) &&
        new_file_open(&arena, &file, path, error);
    json_remove_home(stored);
    if (ok)
        print_baseline(file.stream, stored);
    json_decref(stored);
    return ok && new_file_commit(&file, error);
}

/* A file that is missing or empty is a baseline with no regions. */
static bool open_earlier(Arena *arena, const char *path, StoredRun *earlier, Error *error)
{
    Text content;
    Error ignored;
    *earlier = (StoredRun){0};
    if (!path_real(arena, path) || (read_file(arena, path, 0, &content, &ignored) && content.length == 0))
        return true;
    return baseline_open(arena, path, earlier, error) ||
           FAIL(error, "%s\n  profrun replaces only a baseline that it can read; remove that file first",
                error->message);
}

bool baseline_check_replaceable(const char *path, Error *error)
{
    SCRATCH(arena);
    StoredRun earlier;
    if (!is_json_path(path) || equal(path_base(path), RUN_RECORD))
        return FAIL(error,
                    "a baseline is saved under a name, or to a path that ends in .json other than " RUN_RECORD
                    ", not to %s",
                    path);
    return open_earlier(&arena, path, &earlier, error);
}

/* A set of the results' identities. Each is also added with a NULL program, a NULL name, and both, so that a lookup can
 * use NULL as a wildcard. */
static Table index_results(Arena *arena, Results results)
{
    Table index = TABLE(ResultIdentity, ResultIdentity);
    EACH (result, results) {
        Name name = result_key(result);
        const ResultIdentity spellings[] = {
            {result->program, name}, {NULL, name}, {result->program, NULL}, {NULL, NULL}};
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            table_add(arena, &index, &spellings[i]);
    }
    return index;
}

/* Adds to `saved` the earlier results that the run neither replaces nor removes. An earlier result with no recorded
 * program is treated as belonging to the program that is being saved. */
static bool keep_others(Arena *arena, const StoredRun *earlier, const StoredRun *run, Record *saved, Error *error)
{
    const Record *new = &run->record;
    Table index = index_results(arena, new->regions);
    const char *profile = earlier->record.profile;
    bool is_foreign = profile && new->profile && !equal(profile, new->profile);
    EACH (result, earlier->record.regions) {
        bool is_replaced = table_get(&index, &(ResultIdentity){result->program, result_key(result)}) != NULL;
        bool is_gone =
            !is_replaced && !saved->is_selection && table_get(&index, &(ResultIdentity){result->program, NULL});
        Name event = result->events.names[0],
             new_event = new->regions.count ? new->regions.items[0].events.names[0] : event;
        if (event != new_event && (is_replaced || is_gone))
            return FAIL(error, "%s counts %s, and the baseline %s counts %s" REMOVE_IT, run->path, new_event,
                        earlier->path, event);
        if (is_gone && is_foreign)
            return FAIL(error,
                        "%s is a run of the profile '%s' and lacks the region '%s', which the baseline %s has from the "
                        "profile '%s'" REMOVE_IT,
                        run->path, new->profile, result->name, earlier->path, profile);
        if (!is_replaced && !is_gone)
            PUSH(arena, saved->regions, *result);
    }
    return true;
}

static int compare_identities(const void *a_pointer, const void *b_pointer)
{
    const Result *a = a_pointer, *b = b_pointer;
    int order = strcmp(a->program ? a->program : "", b->program ? b->program : "");
    return order ? order : strcmp(a->name, b->name);
}

static bool update(Arena *arena, const char *path, const StoredRun *run, Error *error)
{
    StoredRun earlier;
    const Record *new = &run->record;
    Record saved = {.profile = new->profile, .is_selection = record_is_selection(new)};
    if (!open_earlier(arena, path, &earlier, error) || !keep_others(arena, &earlier, run, &saved, error))
        return false;
    if (saved.regions.count) {
        saved.profile = earlier.record.profile ? earlier.record.profile : saved.profile;
        aliases_join(arena, &saved.aliases, earlier.record.aliases);
    }
    saved.is_selection &= earlier.record.is_selection || earlier.record.regions.count == 0;
    aliases_join(arena, &saved.aliases, new->aliases);
    EACH (result, new->regions)
        PUSH(arena, saved.regions, *result);
    SORT(saved.regions, compare_identities);
    return write_baseline(path, &saved, error);
}

bool baseline_save(const char *path, const StoredRun *run, Error *error)
{
    SCRATCH(arena);
    if (!make_folders(path_folder(&arena, path), error))
        return false;
    int lock = lock_for_update(path);
    bool ok = update(&arena, path, run, error);
    if (lock >= 0)
        close(lock);
    return ok;
}
