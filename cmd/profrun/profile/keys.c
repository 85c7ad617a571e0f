#include "profile/keys.h"

#include "base/spelling.h"
#include "profile/limit_keys.h"
#include "profile/sizes.h"

enum { MAX_STACKS = 10000, MAX_CALLS = 1000000000 };

typedef struct {
    const char *name;
    bool (*read)(KeyReader *reader, const Node *node, void *field); /* NULL for a whole number */
    size_t offset;
    int64_t lowest, highest;
} Key;

#define KEY(name, reader, type, field) \
    { \
        name, reader, offsetof(type, field), 0, 0 \
    }
#define NUMBER(name, type, field, lowest, highest) \
    { \
        name, NULL, offsetof(type, field), lowest, highest \
    }
#define WHOLE(name, reader) \
    { \
        name, reader, 0, 0, 0 \
    }
#define END \
    { \
        0 \
    }

static const Key region_keys[], case_keys[], start_keys[], children_keys[], output_keys[], valgrind_keys[];

static const Key *find_key(const Key *keys, const char *name)
{
    for (; keys->name; keys++)
        if (same_key(keys->name, name))
            return keys;
    return NULL;
}

static bool fail_on_unknown_key(KeyReader *reader, const Key *keys, const Node *key)
{
    Spelling spelling = {.wanted = key->text};
    Strings known = {0};
    for (const Key *candidate = keys; candidate->name; candidate++) {
        spelling_offer(&spelling, candidate->name);
        PUSH(reader->arena, known, candidate->name);
    }
    const char *hint = spelling_hint(reader->arena, &spelling);
    if (keys != region_keys && find_key(region_keys, key->text))
        hint = "\n  that key belongs to a region, under 'regions'; check the indentation";
    else if (!*hint)
        hint = format(reader->arena, "\n  the keys here are: %s", join(reader->arena, known, ", "));
    return FAIL_AT(reader->error, key->place, "unknown key '%s' in %s%s", key->text, reader->key, hint);
}

static bool read_keys(KeyReader *reader, const Node *node, const Key *keys, void *target)
{
    if (!expect_map(reader, node))
        return false;
    EACH (member, node->members) {
        /* Keys that begin with "x-" are for holding YAML anchors, and "$schema" is for editors. */
        if (starts_with(member->key->text, "x-") || equal(member->key->text, "$schema"))
            continue;
        const Key *key = find_key(keys, member->key->text);
        if (!key)
            return fail_on_unknown_key(reader, keys, member->key);
        for (const Member *earlier = node->members.items; earlier < member; earlier++)
            if (same_key(earlier->key->text, key->name))
                return FAIL_AT(reader->error, member->key->place, "duplicate key '%s'; it is also on line %d",
                               key->name, earlier->key->place.line);
        KeyReader inner = {reader->arena, key->name, reader->error};
        void *field = (char *)target + key->offset;
        if (!(key->read ? key->read(&inner, member->value, field)
                        : read_number(&inner, member->value, key->lowest, key->highest, field)))
            return false;
    }
    return true;
}

/* A list that is empty by mistake would quietly turn a region into the whole program. */
static bool read_functions(KeyReader *reader, const Node *node, void *field)
{
    return read_names(reader, node, field) &&
           (((LocatedTexts *)field)->count > 0 ||
            FAIL_AT(reader->error, node->place, "'%s' names no function", reader->key));
}

static bool parse_line_range(Arena *arena, LineRange *range)
{
    const char *text = range->written.text, *colon = strrchr(text, ':');
    if (!colon || colon == text)
        return false;
    /* Editors and word processors turn a hyphen between numbers into an en dash. */
    Strings numbers = split(arena, replaced(arena, colon + 1, "–", "-"), '-');
    range->file = trimmed(arena, copy_bytes(arena, text, (size_t)(colon - text)));
    return numbers.count >= 1 && numbers.count <= 2 && !ends_with(text, "-") &&
           parse_integer(trimmed(arena, numbers.items[0]), &range->first) &&
           parse_integer(trimmed(arena, numbers.items[numbers.count - 1]), &range->last) && range->first >= 1;
}

static bool read_lines(KeyReader *reader, const Node *node, void *field)
{
    LineRanges *ranges = field;
    LocatedTexts texts;
    if (!read_names(reader, node, &texts))
        return false;
    EACH (text, texts) {
        LineRange range = {.written = *text};
        if (!parse_line_range(reader->arena, &range))
            return FAIL_AT(reader->error, text->place, "'lines' takes FILE:FIRST-LAST or FILE:LINE, not '%s'",
                           text->text);
        if (range.first > range.last)
            return FAIL_AT(reader->error, text->place, "in '%s', the first line comes after the last", text->text);
        PUSH(reader->arena, *ranges, range);
    }
    return ranges->count > 0 || FAIL_AT(reader->error, node->place, "'lines' names no line");
}

static bool read_either(KeyReader *reader, const Node *node, const char *no, const char *yes, Choice *choice)
{
    int index = read_one_of(reader, node, (const char *const[]){no, yes, NULL});
    *choice = index == 1 ? YES : NO;
    return index >= 0;
}

static bool read_threads(KeyReader *reader, const Node *node, void *field)
{
    int index = read_one_of(reader, node, (const char *const[]){"auto", "own", "all", NULL});
    *(Threads *)field = (Threads)MAX(index, 0);
    return index >= 0;
}

static bool read_lead(KeyReader *reader, const Node *node, void *field)
{
    return read_either(reader, node, "instructions", "heap", field);
}

static bool read_random(KeyReader *reader, const Node *node, void *field)
{
    return read_either(reader, node, "system", "fixed", field);
}

static const char *region_conflict(const Region *region)
{
    RegionKind kind = region_kind(region);
    if (region->each.count && (kind != REGION_FUNCTIONS || region->functions.count || region->lines.count))
        return "has 'each', so it cannot have 'functions', 'lines', 'marker' or 'from'";
    if (!region->from.count != !region->to.count)
        return "needs both 'from' and 'to'";
    if (region->lines.count && (kind != REGION_FUNCTIONS || region->functions.count))
        return "has 'lines', so it cannot have 'functions', 'marker' or 'from'";
    if (region->lines.count && (region->skip || region->count || region->threads == THREADS_ALL))
        return "has 'lines', which nothing calls, so it cannot have 'skip', 'count' or 'threads: all'; use markers";
    if (kind == REGION_MARKER && (region->functions.count || region->from.count || region->object.text))
        return "is a marker, so it cannot have 'functions', 'object' or 'from'";
    if (kind == REGION_WINDOW && region->functions.count)
        return "cannot have both 'functions' and 'from'";
    if (region->within.count && (kind != REGION_FUNCTIONS || region->threads == THREADS_ALL))
        return "has 'within', which needs 'functions' or 'object', and cannot be combined with 'threads: all'";
    if (kind == REGION_MARKER && region->threads == THREADS_ALL)
        return "is a marker, which each thread opens for itself, so it cannot have 'threads: all'";
    if (kind == REGION_PROGRAM && (region->skip || region->count))
        return "is the whole program, so it has no calls to skip or count";
    return NULL;
}

static bool read_region(KeyReader *reader, const Node *node, Region *region)
{
    KeyReader inner = {reader->arena, format(reader->arena, "region '%s'", region->name.text), reader->error};
    if (node->kind == NODE_SCALAR || node->kind == NODE_LIST)
        return read_functions(&(KeyReader){reader->arena, region->name.text, reader->error}, node, &region->functions);
    if (!read_keys(&inner, node, region_keys, region))
        return false;
    const char *conflict = region_conflict(region);
    return !conflict || FAIL_AT(reader->error, region->name.place, "%s %s", inner.key, conflict);
}

/* `regions: [a, b]` makes a region of each function, as -f does. */
static bool read_region_list(KeyReader *reader, const Node *node, Profile *profile)
{
    LocatedTexts names;
    if (!read_names(reader, node, &names))
        return false;
    EACH (name, names) {
        if (profile->regions.count >= MAX_REGIONS)
            return FAIL_AT(reader->error, name->place, "more regions than the limit of %d", MAX_REGIONS);
        profile_set_region(reader->arena, profile, (Region){.name = *name, .functions = {name, 1, 1}});
    }
    return true;
}

static bool read_regions(KeyReader *reader, const Node *node, void *field)
{
    Profile *profile = field;
    if (node->kind != NODE_MAP)
        return read_region_list(reader, node, profile);
    EACH (member, node->members) {
        Region region = {.name = {member->key->text, member->key->place}};
        if (!*region.name.text)
            return FAIL_AT(reader->error, region.name.place, "a region needs a name");
        /* Lost indentation turns `parse: {functions: f}` into a whole-program region and one named "functions". */
        if (member > node->members.items && member[-1].value->kind == NODE_NULL &&
            find_key(region_keys, region.name.text))
            return FAIL_AT(reader->error, region.name.place, "'%s' is a key of a region; indent it below '%s'",
                           region.name.text, member[-1].key->text);
        if (profile->regions.count >= MAX_REGIONS)
            return FAIL_AT(reader->error, region.name.place, "more regions than the limit of %d", MAX_REGIONS);
        if (!read_region(reader, member->value, &region))
            return false;
        profile_set_region(reader->arena, profile, region);
    }
    return true;
}

static bool read_cases(KeyReader *reader, const Node *node, void *field)
{
    Profile *profile = field;
    if (!expect_map(reader, node))
        return false;
    size_t inherited = profile->cases.count;
    EACH (member, node->members) {
        Case added = {.name = {member->key->text, member->key->place}};
        KeyReader inner = {reader->arena, format(reader->arena, "case '%s'", added.name.text), reader->error};
        if (!*added.name.text || strchr(added.name.text, '/'))
            return FAIL_AT(reader->error, added.name.place, "a case needs a name, with no '/' in it");
        if (profile->cases.count >= MAX_CASES)
            return FAIL_AT(reader->error, added.name.place, "more cases than the limit of %d", MAX_CASES);
        if (!(member->value->kind == NODE_MAP ? read_keys(&inner, member->value, case_keys, &added)
                                              : read_arguments(&inner, member->value, &added.args)))
            return false;
        size_t i = 0;
        while (i < inherited && !equal(profile->cases.items[i].name.text, added.name.text))
            i++;
        if (i < inherited)
            profile->cases.items[i] = added;
        else
            PUSH(reader->arena, profile->cases, added);
    }
    return true;
}

bool parse_start_mode(const char *text, StartMode *mode)
{
    Choice choice = parse_choice(text);
    *mode = choice == UNSET ? START_AUTO : choice == YES ? START_YES : START_NO;
    return choice != UNSET || same_key(text, "auto");
}

static bool read_start(KeyReader *reader, const Node *node, void *field)
{
    Profile *profile = field;
    profile->start_functions = (LocatedTexts){0};
    if (node->kind == NODE_MAP && node->members.count > 0) {
        profile->start = START_AT_FUNCTION;
        if (!read_keys(reader, node, start_keys, profile))
            return false;
    }
    return profile->start_functions.count > 0 || (node->text && parse_start_mode(node->text, &profile->start)) ||
           FAIL_AT(reader->error, node->place, "'instr-atstart' takes auto, yes, no or {function: NAME}");
}

static bool read_children(KeyReader *reader, const Node *node, void *field)
{
    Profile *profile = field;
    profile->children = YES;
    profile->skipped_children = (LocatedTexts){0};
    return node->kind == NODE_MAP ? read_keys(reader, node, children_keys, profile)
                                  : read_choice(reader, node, &profile->children);
}

static bool read_events(KeyReader *reader, const Node *node, void *field)
{
    return read_flags(reader, node, (const char *const[]){"cache", "branches", "syscalls", "bus", "heap", NULL}, field);
}

static bool read_detail(KeyReader *reader, const Node *node, void *field)
{
    return read_flags(reader, node, (const char *const[]){"instructions", "jumps", NULL}, field);
}

static bool read_separate(KeyReader *reader, const Node *node, void *field)
{
    return read_flags(reader, node, (const char *const[]){"threads", "processes", "calls", NULL}, field);
}

static bool read_template(KeyReader *reader, const Node *node, void *field)
{
    enum { MAX_TEMPLATE_LENGTH = 64 };
    if (!read_string(reader, node, field))
        return false;
    const char *rest = replaced(reader->arena, replaced(reader->arena, node->text, "{region}", ""), "{profile}", "");
    if (strchr(rest, '/') || *node->text == '.' || strlen(node->text) > MAX_TEMPLATE_LENGTH)
        return FAIL_AT(reader->error, node->place,
                       "'name' is a file name inside the run folder: no '/', no leading '.', and %d bytes at most",
                       MAX_TEMPLATE_LENGTH);
    return !strpbrk(rest, "{}") ||
           FAIL_AT(reader->error, node->place, "'name' knows only the placeholders {region} and {profile}");
}

static bool read_output(KeyReader *reader, const Node *node, void *field)
{
    return node->kind == NODE_SCALAR ? read_string(reader, node, &((Profile *)field)->output_dir)
                                     : read_keys(reader, node, output_keys, field);
}

static bool read_valgrind(KeyReader *reader, const Node *node, void *field)
{
    return node->kind == NODE_SCALAR ? read_string(reader, node, &((Profile *)field)->valgrind_path)
                                     : read_keys(reader, node, valgrind_keys, field);
}

/* `description` is only for people, so it is checked and not kept. */
static bool read_description(KeyReader *reader, const Node *node, void *field)
{
    (void)field;
    return (node->text && !*node->text) || read_string(reader, node, &(LocatedText){0});
}

/* `extends` and `format` are read first, by keys_find_base. */
static bool read_already(KeyReader *reader, const Node *node, void *field)
{
    (void)reader, (void)node, (void)field;
    return true;
}

static const Key region_keys[] = {
    KEY("functions", read_functions, Region, functions),
    KEY("each", read_functions, Region, each),
    KEY("lines", read_lines, Region, lines),
    KEY("inlined", read_choice, Region, inlined),
    KEY("object", read_string, Region, object),
    KEY("within", read_functions, Region, within),
    KEY("exclude", read_names, Region, exclude),
    KEY("from", read_functions, Region, from),
    KEY("to", read_functions, Region, to),
    KEY("marker", read_string, Region, marker),
    KEY("threads", read_threads, Region, threads),
    NUMBER("skip", Region, skip, 0, MAX_CALLS),
    NUMBER("count", Region, count, 1, MAX_CALLS),
    KEY("optional", read_choice, Region, optional),
    KEY("limits", read_limits, Region, limits),
    END,
};
static const Key case_keys[] = {
    KEY("command", read_arguments, Case, command),
    KEY("args", read_arguments, Case, args),
    KEY("cwd", read_string, Case, cwd),
    KEY("env", read_environment, Case, env),
    KEY("stdin", read_string, Case, input),
    END,
};
static const Key start_keys[] = {KEY("function", read_functions, Profile, start_functions), END};
static const Key children_keys[] = {KEY("skip", read_names, Profile, skipped_children), END};
static const Key output_keys[] = {
    KEY("dir", read_string, Profile, output_dir),
    KEY("name", read_template, Profile, output_name),
    NUMBER("keep", Profile, keep, 1, MAX_CALLS),
    END,
};
static const Key valgrind_keys[] = {
    KEY("path", read_string, Profile, valgrind_path),
    KEY("args", read_arguments, Profile, valgrind_args),
    END,
};
static const Key profile_keys[] = {
    WHOLE("format", read_already),
    WHOLE("extends", read_already),
    WHOLE("description", read_description),
    WHOLE("regions", read_regions),
    KEY("toggle-collect", read_functions, Profile, toggle_collect),
    KEY("harness", read_string, Profile, harness),
    KEY("one-process", read_choice, Profile, one_process),
    NUMBER("warm-up", Profile, warm_up, 0, MAX_WARM_UP),
    WHOLE("instr-atstart", read_start),
    KEY("collect-atstart", read_choice, Profile, collect_atstart),
    KEY("events", read_events, Profile, events),
    KEY("lead", read_lead, Profile, leads_with_heap),
    KEY("detail", read_detail, Profile, detail),
    NUMBER("stacks", Profile, stacks, 0, MAX_STACKS),
    NUMBER("entry-depth", Profile, entry_depth, 1, MAX_STACKS),
    WHOLE("children", read_children),
    KEY("separate", read_separate, Profile, separate),
    NUMBER("ignore-below", Profile, ignored_rise, 0, MAX_CALLS),
    NUMBER("max-dumps", Profile, max_dumps, 1, MAX_CALLS),
    KEY("command", read_arguments, Profile, command),
    KEY("build", read_arguments, Profile, build),
    WHOLE("cases", read_cases),
    WHOLE("sizes", read_sizes),
    KEY("env", read_environment, Profile, env),
    KEY("stdin", read_string, Profile, input),
    KEY("cwd", read_string, Profile, cwd),
    KEY("timeout", read_duration, Profile, timeout),
    KEY("reproducible", read_choice, Profile, reproducible),
    KEY("pass-env", read_names, Profile, passed_env),
    KEY("random", read_random, Profile, fixed_random),
    KEY("own-code", read_names, Profile, own_code),
    KEY("limits", read_limits, Profile, limits),
    WHOLE("output", read_output),
    KEY("engine", read_string, Profile, engine),
    KEY("inner", read_choice, Profile, inner),
    WHOLE("valgrind", read_valgrind),
    END,
};

bool keys_find_base(Arena *arena, const Node *root, LocatedText *base, Error *error)
{
    if (!expect_map(&(KeyReader){arena, "a profile", error}, root))
        return false;
    EACH (member, root->members) {
        KeyReader reader = {arena, member->key->text, error};
        int64_t version = PROFILE_FORMAT;
        if (same_key(reader.key, "extends") && !read_string(&reader, member->value, base))
            return false;
        if (same_key(reader.key, "format") && !read_number(&reader, member->value, 1, MAX_CALLS, &version))
            return false;
        if (version > PROFILE_FORMAT)
            return FAIL_AT(error, member->value->place,
                           "format %s is newer than this profrun reads (%d); upgrade profrun", member->value->text,
                           PROFILE_FORMAT);
    }
    return true;
}

bool keys_apply(Arena *arena, const Node *root, Profile *profile, Error *error)
{
    return read_keys(&(KeyReader){arena, "a profile", error}, root, profile_keys, profile);
}

Strings keys_list(Arena *arena)
{
    static const struct {
        const char *prefix;
        const Key *keys;
    } tables[] = {{"", profile_keys},           {"regions.", region_keys},
                  {"cases.", case_keys},        {"instr-atstart.", start_keys},
                  {"children.", children_keys}, {"output.", output_keys},
                  {"valgrind.", valgrind_keys}};
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Key *key = tables[i].keys; key->name; key++)
            PUSH(arena, names, format(arena, "%s%s", tables[i].prefix, key->name));
    return names;
}
