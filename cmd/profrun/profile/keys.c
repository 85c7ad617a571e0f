#include "profile/keys.h"

#include "base/spelling.h"

enum { MOST_REGIONS = 1000, MOST_CASES = 10000, DEEPEST_STACK = 10000, MOST_CALLS = 1000000000 };

typedef struct {
    const char *name;
    bool (*read)(Reading *reading, const Node *node, void *field); /* NULL for a whole number */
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

static bool fail_on_unknown_key(Reading *reading, const Key *keys, const Node *key)
{
    Spelling spelling = {.wanted = key->text};
    Strings known = {0};
    for (const Key *candidate = keys; candidate->name; candidate++) {
        spelling_offer(&spelling, candidate->name);
        PUSH(reading->arena, known, candidate->name);
    }
    const char *hint = spelling_hint(reading->arena, &spelling);
    if (keys != region_keys && find_key(region_keys, key->text))
        hint = "\n  that key belongs to a region, under 'regions'; check the indentation";
    else if (!*hint)
        hint = format(reading->arena, "\n  the keys here are: %s", join(reading->arena, known, ", "));
    return FAIL_AT(reading->error, key->place, "unknown key '%s' in %s%s", key->text, reading->key, hint);
}

static bool read_keys(Reading *reading, const Node *node, const Key *keys, void *target)
{
    if (!expect_map(reading, node))
        return false;
    EACH (member, node->members) {
        /* A place to keep anchors, and an editor's pointer to the schema. */
        if (starts_with(member->key->text, "x-") || equal(member->key->text, "$schema"))
            continue;
        const Key *key = find_key(keys, member->key->text);
        if (!key)
            return fail_on_unknown_key(reading, keys, member->key);
        for (const Member *earlier = node->members.items; earlier < member; earlier++)
            if (same_key(earlier->key->text, key->name))
                return FAIL_AT(reading->error, member->key->place, "duplicate key '%s'; it is also on line %d",
                               key->name, earlier->key->place.line);
        Reading inner = {reading->arena, key->name, reading->error};
        void *field = (char *)target + key->offset;
        if (!(key->read ? key->read(&inner, member->value, field)
                        : read_number(&inner, member->value, key->lowest, key->highest, field)))
            return false;
    }
    return true;
}

/* A list that is empty by mistake would quietly turn a region into the whole program. */
static bool read_functions(Reading *reading, const Node *node, void *field)
{
    return read_names(reading, node, field) &&
           (((Words *)field)->count > 0 ||
            FAIL_AT(reading->error, node->place, "'%s' names no function", reading->key));
}

static bool read_either(Reading *reading, const Node *node, const char *no, const char *yes, Choice *choice)
{
    int index = read_one_of(reading, node, (const char *const[]){no, yes, NULL});
    *choice = index == 1 ? YES : NO;
    return index >= 0;
}

static bool read_threads(Reading *reading, const Node *node, void *field)
{
    return read_either(reading, node, "own", "all", field);
}

static bool read_random(Reading *reading, const Node *node, void *field)
{
    return read_either(reading, node, "system", "fixed", field);
}

static const char *region_conflict(const Region *region)
{
    RegionKind kind = region_kind(region);
    if (!region->from.count != !region->to.count)
        return "needs both 'from' and 'to'";
    if (kind == REGION_MARKER && (region->functions.count || region->from.count || region->object.text))
        return "is a marker, so it cannot have 'functions', 'object' or 'from'";
    if (kind == REGION_WINDOW && region->functions.count)
        return "cannot have both 'functions' and 'from'";
    if (region->within.count && (kind != REGION_FUNCTIONS || region->all_threads == YES))
        return "has 'within', which needs 'functions' or 'object', and cannot be exact with 'threads: all'";
    if (kind == REGION_MARKER && region->all_threads == YES)
        return "is a marker, which measures its own thread, so it cannot have 'threads: all'";
    if (kind == REGION_PROGRAM && (region->skip || region->count))
        return "is the whole program, so it has no calls to skip or count";
    return NULL;
}

static bool read_region(Reading *reading, const Node *node, Region *region)
{
    Reading inner = {reading->arena, format(reading->arena, "region '%s'", region->name.text), reading->error};
    if (node->kind == NODE_SCALAR || node->kind == NODE_LIST)
        return read_functions(&(Reading){reading->arena, region->name.text, reading->error}, node, &region->functions);
    if (!read_keys(&inner, node, region_keys, region))
        return false;
    const char *conflict = region_conflict(region);
    return !conflict || FAIL_AT(reading->error, region->name.place, "%s %s", inner.key, conflict);
}

/* `regions: [a, b]` makes a region of each function, as -f does. */
static bool read_region_list(Reading *reading, const Node *node, Profile *profile)
{
    Words names;
    if (!read_names(reading, node, &names))
        return false;
    EACH (name, names) {
        if (profile->regions.count >= MOST_REGIONS)
            return FAIL_AT(reading->error, name->place, "more regions than the limit of %d", MOST_REGIONS);
        profile_set_region(reading->arena, profile, (Region){.name = *name, .functions = {name, 1, 1}});
    }
    return true;
}

static bool read_regions(Reading *reading, const Node *node, void *field)
{
    Profile *profile = field;
    if (node->kind != NODE_MAP)
        return read_region_list(reading, node, profile);
    EACH (member, node->members) {
        Region region = {.name = {member->key->text, member->key->place}};
        if (!*region.name.text)
            return FAIL_AT(reading->error, region.name.place, "a region needs a name");
        /* Lost indentation turns `parse: {functions: f}` into a whole-program region and one named "functions". */
        if (member > node->members.items && member[-1].value->kind == NODE_NULL &&
            find_key(region_keys, region.name.text))
            return FAIL_AT(reading->error, region.name.place, "'%s' is a key of a region; indent it below '%s'",
                           region.name.text, member[-1].key->text);
        if (profile->regions.count >= MOST_REGIONS)
            return FAIL_AT(reading->error, region.name.place, "more regions than the limit of %d", MOST_REGIONS);
        if (!read_region(reading, member->value, &region))
            return false;
        profile_set_region(reading->arena, profile, region);
    }
    return true;
}

static bool read_cases(Reading *reading, const Node *node, void *field)
{
    Profile *profile = field;
    if (!expect_map(reading, node))
        return false;
    size_t inherited = profile->cases.count;
    EACH (member, node->members) {
        Case added = {.name = {member->key->text, member->key->place}};
        Reading inner = {reading->arena, format(reading->arena, "case '%s'", added.name.text), reading->error};
        if (!*added.name.text || strchr(added.name.text, '/'))
            return FAIL_AT(reading->error, added.name.place, "a case needs a name, with no '/' in it");
        if (profile->cases.count >= MOST_CASES)
            return FAIL_AT(reading->error, added.name.place, "more cases than the limit of %d", MOST_CASES);
        if (!(member->value->kind == NODE_MAP ? read_keys(&inner, member->value, case_keys, &added)
                                              : read_arguments(&inner, member->value, &added.args)))
            return false;
        size_t i = 0;
        while (i < inherited && !equal(profile->cases.items[i].name.text, added.name.text))
            i++;
        if (i < inherited)
            profile->cases.items[i] = added;
        else
            PUSH(reading->arena, profile->cases, added);
    }
    return true;
}

bool parse_start_mode(const char *text, StartMode *mode)
{
    Choice choice = parse_choice(text);
    *mode = choice == UNSET ? START_AUTO : choice == YES ? START_YES : START_NO;
    return choice != UNSET || same_key(text, "auto");
}

static bool read_start(Reading *reading, const Node *node, void *field)
{
    Profile *profile = field;
    profile->start_functions = (Words){0};
    if (node->kind == NODE_MAP && node->members.count > 0) {
        profile->start = START_AT_FUNCTION;
        if (!read_keys(reading, node, start_keys, profile))
            return false;
    }
    return profile->start_functions.count > 0 || (node->text && parse_start_mode(node->text, &profile->start)) ||
           FAIL_AT(reading->error, node->place, "'instr-atstart' takes auto, yes, no or {function: NAME}");
}

static bool read_children(Reading *reading, const Node *node, void *field)
{
    Profile *profile = field;
    profile->children = YES;
    profile->skipped_children = (Words){0};
    return node->kind == NODE_MAP ? read_keys(reading, node, children_keys, profile)
                                  : read_choice(reading, node, &profile->children);
}

static bool read_events(Reading *reading, const Node *node, void *field)
{
    return read_flags(reading, node, (const char *const[]){"cache", "branches", "syscalls", "bus", NULL}, field);
}

static bool read_detail(Reading *reading, const Node *node, void *field)
{
    return read_flags(reading, node, (const char *const[]){"instructions", "jumps", NULL}, field);
}

static bool read_separate(Reading *reading, const Node *node, void *field)
{
    return read_flags(reading, node, (const char *const[]){"threads", "processes", "calls", NULL}, field);
}

static bool read_template(Reading *reading, const Node *node, void *field)
{
    enum { LONGEST_TEMPLATE = 64 };
    if (!read_word(reading, node, field))
        return false;
    const char *rest = replaced(reading->arena, replaced(reading->arena, node->text, "{region}", ""), "{profile}", "");
    if (strchr(rest, '/') || *node->text == '.' || strlen(node->text) > LONGEST_TEMPLATE)
        return FAIL_AT(reading->error, node->place,
                       "'name' is a file name inside the run folder: no '/', no leading '.', and %d bytes at most",
                       LONGEST_TEMPLATE);
    return !strpbrk(rest, "{}") ||
           FAIL_AT(reading->error, node->place, "'name' knows only the placeholders {region} and {profile}");
}

static bool read_output(Reading *reading, const Node *node, void *field)
{
    return node->kind == NODE_SCALAR ? read_word(reading, node, &((Profile *)field)->output_dir)
                                     : read_keys(reading, node, output_keys, field);
}

static bool read_valgrind(Reading *reading, const Node *node, void *field)
{
    return node->kind == NODE_SCALAR ? read_word(reading, node, &((Profile *)field)->valgrind_path)
                                     : read_keys(reading, node, valgrind_keys, field);
}

static bool read_description(Reading *reading, const Node *node, void *field)
{
    return node->text && !*node->text ? true : read_word(reading, node, field);
}

/* `extends` and `format` are read first, by keys_find_base. */
static bool read_already(Reading *reading, const Node *node, void *field)
{
    (void)reading, (void)node, (void)field;
    return true;
}

static const Key region_keys[] = {
    KEY("functions", read_functions, Region, functions),
    KEY("object", read_word, Region, object),
    KEY("within", read_functions, Region, within),
    KEY("exclude", read_names, Region, exclude),
    KEY("from", read_functions, Region, from),
    KEY("to", read_functions, Region, to),
    KEY("marker", read_word, Region, marker),
    KEY("threads", read_threads, Region, all_threads),
    NUMBER("skip", Region, skip, 0, MOST_CALLS),
    NUMBER("count", Region, count, 1, MOST_CALLS),
    KEY("optional", read_choice, Region, optional),
    KEY("limits", read_limits, Region, limits),
    END,
};
static const Key case_keys[] = {
    KEY("args", read_arguments, Case, args),
    KEY("env", read_environment, Case, env),
    KEY("stdin", read_word, Case, input),
    END,
};
static const Key start_keys[] = {KEY("function", read_functions, Profile, start_functions), END};
static const Key children_keys[] = {KEY("skip", read_names, Profile, skipped_children), END};
static const Key output_keys[] = {
    KEY("dir", read_word, Profile, output_dir),
    KEY("name", read_template, Profile, output_name),
    NUMBER("keep", Profile, keep, 1, MOST_CALLS),
    END,
};
static const Key valgrind_keys[] = {
    KEY("path", read_word, Profile, valgrind_path),
    KEY("args", read_arguments, Profile, valgrind_args),
    END,
};
static const Key profile_keys[] = {
    WHOLE("format", read_already),
    WHOLE("extends", read_already),
    KEY("description", read_description, Profile, description),
    WHOLE("regions", read_regions),
    KEY("toggle-collect", read_functions, Profile, toggle_collect),
    WHOLE("instr-atstart", read_start),
    KEY("collect-atstart", read_choice, Profile, collect_atstart),
    KEY("events", read_events, Profile, events),
    KEY("detail", read_detail, Profile, detail),
    NUMBER("stacks", Profile, stacks, 0, DEEPEST_STACK),
    NUMBER("entry-depth", Profile, entry_depth, 1, DEEPEST_STACK),
    WHOLE("children", read_children),
    KEY("separate", read_separate, Profile, separate),
    NUMBER("max-dumps", Profile, max_dumps, 1, MOST_CALLS),
    KEY("command", read_arguments, Profile, command),
    WHOLE("cases", read_cases),
    KEY("env", read_environment, Profile, env),
    KEY("stdin", read_word, Profile, input),
    KEY("cwd", read_word, Profile, cwd),
    KEY("timeout", read_duration, Profile, timeout),
    KEY("reproducible", read_choice, Profile, reproducible),
    KEY("pass-env", read_names, Profile, passed_env),
    KEY("random", read_random, Profile, fixed_random),
    KEY("limits", read_limits, Profile, limits),
    WHOLE("output", read_output),
    KEY("engine", read_word, Profile, engine),
    WHOLE("valgrind", read_valgrind),
    END,
};

bool keys_find_base(Arena *arena, const Node *root, Word *base, Error *error)
{
    if (!expect_map(&(Reading){arena, "a profile", error}, root))
        return false;
    EACH (member, root->members) {
        Reading reading = {arena, member->key->text, error};
        int64_t version = PROFILE_FORMAT;
        if (same_key(reading.key, "extends") && !read_word(&reading, member->value, base))
            return false;
        if (same_key(reading.key, "format") && !read_number(&reading, member->value, 1, MOST_CALLS, &version))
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
    return read_keys(&(Reading){arena, "a profile", error}, root, profile_keys, profile);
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
