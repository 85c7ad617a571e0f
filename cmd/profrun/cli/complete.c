#include "cli/complete.h"

#include "base/process.h"
#include "base/unicode.h"
#include "cli/verbs/ctl.h"
#include "launch/control.h"
#include "profile/profile_file.h"
#include "render/tables/formats.h"
#include "symbols/demangle.h"
#include "symbols/inlined_list.h"
#include "symbols/object.h"
#include "symbols/signature.h"

static void offer(const char *typed, Strings candidates)
{
    SCRATCH(arena);
    EACH (candidate, candidates)
        if (starts_with(*candidate, typed) && equal(printable(&arena, *candidate, ""), *candidate))
            puts(*candidate);
}

/* The program comes later on the line, or from the profile. */
static Strings function_names(Arena *arena, const Arguments *line, const Profile *profile)
{
    Strings names = {0};
    Error ignored;
    const char *name = line->operands.count     ? line->operands.items[0]
                       : profile->command.count ? profile->command.items[0].text
                                                : NULL;
    const char *path = name ? find_command(arena, name, getenv("PATH"), NULL, &ignored) : NULL;
    Object *object = path ? object_open(arena, path, &ignored) : NULL;
    if (!object)
        return names;
    Table seen = TABLE(Name, Name);
    EACH (symbol, object->functions) {
        SCRATCH(scratch);
        Signature signature = signature_parse(&scratch, source_name(&scratch, symbol->name));
        table_add(arena, &seen, &(Name){intern(signature_path(&scratch, &signature, 0))});
    }
    ListedFunctions inlined = list_inlined(arena, (Objects){&object, 1, 1}, NULL);
    EACH (function, inlined)
        table_add(arena, &seen, &(Name){intern(brief_name(arena, function->name))});
    object_close(object);
    names = (Strings){(const char **)(void *)seen.rows, seen.count, 0};
    SORT(names, compare_strings);
    return names;
}

static Strings values_for(Arena *arena, OptionId id, const Arguments *line)
{
    Profile profile = profile_default();
    Error ignored;
    Strings values = {0};
    if (id != OPTION_PROFILE && option_given(line, OPTION_PROFILE) &&
        !profile_load(arena, option_text(line, OPTION_PROFILE), &profile, &ignored))
        profile = profile_default();
    if (id == OPTION_PROFILE || id == OPTION_OUTPUT || id == OPTION_BASELINE || id == OPTION_SAVE_BASELINE)
        puts(":files");
    if (id == OPTION_PROFILE)
        return profile_names(arena);
    if (id == OPTION_FUNCTION)
        return function_names(arena, line, &profile);
    if (id == OPTION_FORMAT)
        return line->verb->format_names ? line->verb->format_names(arena) : table_format_names(arena);
    for (size_t i = 0; id == OPTION_REGION && i < profile.regions.count; i++)
        PUSH(arena, values, profile.regions.items[i].name.text);
    for (size_t i = 0; id == OPTION_CASE && i < profile.cases.count; i++)
        PUSH(arena, values, profile.cases.items[i].name.text);
    return options[id].choices ? option_choices(arena, id) : values;
}

int complete(Arena *arena, const Verb *const *verbs, Strings words)
{
    int64_t index;
    if (words.count == 0 || !parse_integer(words.items[0], &index) || (size_t)index + 1 >= words.count)
        return STATUS_FAILED;
    Strings all = {0}, candidates = {0};
    const char *typed = words.items[index + 1];
    for (size_t i = 1; i < words.count; i++)
        PUSH(arena, all, *words.items[i] ? words.items[i] : "_");
    Arguments before, line;
    Error ignored;
    arguments_parse(arena, verbs, (Strings){all.items, (size_t)index, 0}, &before, &ignored);
    arguments_parse(arena, verbs, all, &line, &ignored);
    if (before.unfinished) {
        candidates = values_for(arena, before.unfinished, &line);
    } else if (*typed == '-' && !(before.verb->takes_command && before.operands.count)) {
        for (const OptionId *id = before.verb->options; *id; id++)
            PUSH(arena, candidates, format(arena, "--%s", options[*id].name));
    } else if (before.verb == &ctl_verb && before.operands.count == 0) {
        candidates = (Strings){(const char **)control_action_names, CONTROL_ACTIONS, 0};
    } else {
        for (const Verb *const *verb = verbs; index == 0 && *verb; verb++)
            PUSH(arena, candidates, (*verb)->name);
        puts(":files");
    }
    offer(typed, candidates);
    return 0;
}
