#include "store/upgrade.h"

#include "store/result_json.h"

/* These steps need not validate the file: jansson ignores values of the wrong type, and the reader refuses a damaged
 * file afterwards. */

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool is_zero(const json_t *value)
{
    return json_is_number(value) && json_number_value(value) == 0;
}

bool json_is_baseline(const json_t *stored)
{
    return equal(text_of(stored, "kind"), "baseline");
}

/* In format 1, `reproducible` pinned only the environment. Also, a run with no engine was merged from other tools'
 * files, and stored an unknown number of calls as 0. */
static void upgrade_from_1(json_t *stored)
{
    json_t *fingerprint = json_object_get(stored, "fingerprint"), *region;
    if (!json_object_get(fingerprint, "pins") && strstr(text_of(fingerprint, "settings"), "reproducible=yes"))
        json_object_set_new(fingerprint, "pins", json_string("environment"));
    const char *name;
    json_object_foreach (json_object_get(stored, "regions"), name, region)
        if (!json_is_baseline(stored) && !*text_of(json_object_get(stored, "engine"), "name") &&
            is_zero(json_object_get(region, "calls")))
            json_object_set_new(region, "calls", json_null());
}

static void remove_paths(Arena *arena, json_t *fingerprint)
{
    Strings settings = split(arena, replaced(arena, text_of(fingerprint, "settings"), ", -", "\n-"), '\n');
    EACH (setting, settings)
        *setting = fingerprint_option(arena, *setting);
    if (*text_of(fingerprint, "settings"))
        json_put(fingerprint, "settings", json_text(join(arena, settings, ", ")));
}

/* `threads` and `children` were not stored, so they stay unknown. */
static json_t *method_of(const json_t *region, const json_t *fingerprint)
{
    const char *settings = text_of(fingerprint, "settings"), *pins = text_of(fingerprint, "pins");
    const json_t *totals = json_object_get(region, "totals");
    if (!*settings)
        return NULL;
    const char *inner = strstr(settings, ", inner=no") ? LEFT_OUT : COUNTED;
    return method_to_json(&(Method){{
        [METHOD_COPIES] = json_object_get(region, "inlined_cost") ? COUNTED : LEFT_OUT,
        [METHOD_PINS] = *pins ? pins : "none",
        [METHOD_WARM_UP] = "0",
        [METHOD_PEAK] = json_object_get(totals, "peak") ? PROGRAMS_PEAK : NULL,
        [METHOD_INNER] =
            json_object_get(totals, "ns") && !starts_with(text_of(fingerprint, "engine"), "gprof") ? inner : NULL,
    }});
}

/* A run lists its cases, and a baseline only says that it has some. */
static json_t *case_of(Arena *arena, const json_t *cases, const char *name)
{
    for (const char *slash = name; cases && (slash = strchr(slash, '/')); slash++) {
        const char *head = copy_bytes(arena, name, (size_t)(slash - name));
        if (json_is_true(cases) || json_object_get(cases, head))
            return json_string(head);
    }
    return NULL;
}

static void upgrade_region(const json_t *stored, const char *name, json_t *region)
{
    SCRATCH(arena);
    Strings events = {0};
    const char *event;
    json_t *total;
    bool costs_nothing = json_array_size(json_object_get(region, "functions")) == 0;
    json_object_foreach (json_object_get(region, "totals"), event, total) {
        PUSH(&arena, events, event);
        costs_nothing &= is_zero(total);
    }
    json_put(region, "case", case_of(&arena, json_object_get(stored, "cases"), name));
    json_put(region, "method", method_of(region, json_object_get(stored, "fingerprint")));
    if (!json_is_baseline(stored))
        json_put(region, "events", json_text(join(&arena, events, " ")));
    /* Older baselines do not mark empty regions. A heap region that ran and allocated nothing has unknown calls, not 0,
     * so it is not taken for empty. An empty region must have been optional, since a failed run was never saved. */
    if (json_is_baseline(stored) && costs_nothing &&
        (is_zero(json_object_get(region, "calls")) || !strings_contain(events, "bytes"))) {
        json_put(region, "empty", json_string(NEVER_RAN));
        json_put(region, "optional", json_true());
    }
}

/* Older files store a warning as text only, so its kind is inferred from the wording that those releases used. */
static CaveatKind kind_of_released_warning(const char *text)
{
    static const struct {
        const char *pattern;
        CaveatKind kind;
    } released[] = {
        {"* missing, so the result is partial", NOTE_MISSING},
        {"*' starts threads or enters an OpenMP parallel section, and their work is missing; *", LOST_THREADS},
        {"*' starts another program, whose work is not in it; *", LOST_PROGRAM},
        {"*the program replaced itself by exec, and what ran after that was not measured; *", LOST_PROGRAM},
        {"*the program starts another, whose allocations are not counted; *", LOST_PROGRAM},
        {"* counts since its last dump are lost*", LOST_PROCESS},
        {"*the allocations of process * are lost: *", LOST_PROCESS},
        {"*, so the regions lack what ran *", LOST_STRETCH},
        {"*, so a region that began further up lacks them; *", LOST_ALLOCATIONS},
        {"* DHAT does not see *", LOST_ALLOCATIONS},
    };
    for (size_t i = 0; i < COUNT_OF(released); i++)
        if (glob_match(released[i].pattern, text))
            return released[i].kind;
    return NOTE_OTHER;
}

static void add_caveat(json_t *parent, Caveat caveat)
{
    json_t *added = caveats_to_json((Caveats){&caveat, 1, 0}, FORM_WHOLE), *known = json_object_get(parent, "caveats");
    if (known)
        json_array_extend(known, added);
    else
        json_object_set(parent, "caveats", added);
    json_decref(added);
}

/* A warning may begin with a case, a region, or both. Its loss is added to the regions that match, or to all regions if
 * it names neither. */
static void add_loss(Arena *arena, json_t *regions, CaveatKind kind, const char *warning)
{
    const char *name;
    json_t *region;
    json_object_foreach (regions, name, region) {
        const char *case_name = text_of(region, "case"), *own = *case_name ? name + strlen(case_name) + 1 : name;
        const char *text = *case_name ? after(warning, format(arena, "case '%s': ", case_name)) : warning;
        if (text && (!starts_with(text, "region '") || starts_with(text, format(arena, "region '%s'", own))))
            add_caveat(region, caveat_of(arena, kind, NULL, NULL, "%s", text));
    }
}

static void upgrade_run(Arena *arena, json_t *stored)
{
    const char *program = json_string_value(json_array_get(json_object_get(stored, "command"), 0));
    json_put(stored, "program", program ? json_text(program_identity(program)) : NULL);
    /* Merged shards of cases cannot be told from a run of all the cases. */
    json_put(stored, "merged",
             json_true_if(!json_object_get(stored, "engine_files") && !json_object_get(stored, "shard")));
    const json_t *warnings = json_object_get(stored, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *text = json_string_value(json_array_get(warnings, i));
        if (!text)
            continue;
        Caveat caveat = caveat_of(arena, kind_of_released_warning(text), NULL, NULL, "%s", text);
        if (caveat_is_loss(&caveat))
            add_loss(arena, json_object_get(stored, "regions"), caveat.kind, text);
        else
            add_caveat(stored, caveat);
    }
}

static void upgrade_from_5(json_t *stored)
{
    SCRATCH(arena);
    const char *name;
    json_t *region;
    remove_paths(&arena, json_object_get(stored, "fingerprint"));
    json_put(stored, "partial_aliases", json_true());
    json_object_foreach (json_object_get(stored, "regions"), name, region)
        upgrade_region(stored, name, region);
    if (!json_is_baseline(stored))
        upgrade_run(&arena, stored);
}

json_t *read_upgraded(const char *path, Error *error)
{
    int64_t version = STORED_FORMAT;
    json_t *stored = json_read_stored(path, STORED_FORMAT, error);
    if (!json_to_count(json_object_get(stored, "format"), &version))
        return stored;
    if (version <= 1)
        upgrade_from_1(stored);
    if (version <= 5)
        upgrade_from_5(stored);
    return stored;
}
