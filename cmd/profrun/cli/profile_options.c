#include "cli/profile_options.h"

#include "engines/registry.h"
#include "profile/keys.h"
#include "profile/limit_keys.h"
#include "profile/profile_file.h"
#include "profile/sizes.h"
#include "profile/values.h"
#include "run/runners/runners.h"

bool profile_from_option(Arena *arena, const Arguments *arguments, Profile *profile, Error *error)
{
    *profile = profile_default();
    if (arguments->values[OPTION_PROFILE].count > 1)
        return FAIL(error, "-p takes one profile; to combine two, let one `extends` the other");
    if (option_given(arguments, OPTION_PROFILE) &&
        !profile_load(arena, option_text(arguments, OPTION_PROFILE), profile, error))
        return false;
    EACH (limit, arguments->values[OPTION_LIMIT])
        if (!limit_add_written(arena, *limit, profile, error))
            return false;
    return true;
}

static LocatedTexts one_name(Arena *arena, const char *text)
{
    LocatedTexts words = {0};
    PUSH(arena, words, (LocatedText){.text = text});
    return words;
}

/* A region of the same name is replaced, but its limits stay. */
static void add_function(Arena *arena, const char *name, Profile *profile)
{
    Region added = {.name.text = name, .functions = one_name(arena, name)};
    EACH (region, profile->regions)
        if (equal(region->name.text, name))
            added.limits = region->limits;
    profile_set_region(arena, profile, added);
}

static bool override_start(Arena *arena, const char *text, Profile *profile, Error *error)
{
    const char *function = after(text + strspn(text, "{ "), "function");
    profile->start_functions = (LocatedTexts){0};
    if (!function || !strchr(":=", *function) || !*function)
        return parse_start_mode(text, &profile->start) ||
               FAIL(error, "--instr-atstart takes auto, yes, no or function:NAME, not '%s'", text);
    profile->start = START_AT_FUNCTION;
    char *name = copy(arena, function + 1);
    if (*text == '{' && ends_with(name, "}"))
        name[strlen(name) - 1] = '\0';
    profile->start_functions = one_name(arena, trimmed(arena, name));
    return true;
}

static void override_build(Arena *arena, const char *command, Profile *profile)
{
    Strings words = split(arena, command, ' ');
    profile->build = (LocatedTexts){0};
    EACH (word, words)
        if (**word)
            PUSH(arena, profile->build, (LocatedText){.text = *word});
}

/* With --harness or a runner, -f measures its functions in each test. Otherwise -f disables the profile's `harness`. */
static bool override_harness(Arena *arena, const Arguments *arguments, Profile *profile, Error *error)
{
    RunOptions asked = {.command = arguments->operands};
    profile->has_functions_asked = option_given(arguments, OPTION_FUNCTION);
    profile->omits_test_regions =
        profile->has_functions_asked && (profile->harness.text || option_given(arguments, OPTION_HARNESS));
    if (option_given(arguments, OPTION_HARNESS) ||
        (profile->has_functions_asked && !starts_tests(arena, profile, &asked)))
        profile->harness = (LocatedText){.text = option_text(arguments, OPTION_HARNESS)};
    if (option_given(arguments, OPTION_ONE_PROCESS))
        profile->one_process = YES;
    if (profile->harness.text)
        return harness_check_name(arena, profile->harness, error);
    return !option_given(arguments, OPTION_ONE_PROCESS) || FAIL(error, "--one-process needs --harness");
}

static bool choose_regions(Arena *arena, Strings names, Profile *profile, Error *error)
{
    profile->chosen = profile_has_open_regions(profile) ? names : (Strings){0};
    return profile->chosen.count || profile_select_regions(arena, profile, names, error);
}

bool profile_from_arguments(Arena *arena, const Arguments *arguments, Profile *profile, Error *error)
{
    if (!profile_from_option(arena, arguments, profile, error))
        return false;
    Strings functions = arguments->values[OPTION_FUNCTION];
    /* If the profile's only region is the whole program, -f replaces that region and keeps the other settings. */
    if (functions.count && profile->regions.count == 1 && region_kind(&profile->regions.items[0]) == REGION_PROGRAM)
        profile->regions.count = 0;
    EACH (function, functions)
        add_function(arena, *function, profile);
    if (option_given(arguments, OPTION_ENGINE))
        profile->engine = (LocatedText){.text = option_text(arguments, OPTION_ENGINE)};
    if (option_given(arguments, OPTION_INNER) &&
        (profile->inner = parse_choice(option_text(arguments, OPTION_INNER))) == UNSET)
        return FAIL(error, "--inner takes yes or no, not '%s'", option_text(arguments, OPTION_INNER));
    if (option_given(arguments, OPTION_BUILD))
        override_build(arena, option_text(arguments, OPTION_BUILD), profile);
    return override_harness(arena, arguments, profile, error) &&
           (!option_given(arguments, OPTION_SIZES) ||
            sizes_set_written(arena, option_text(arguments, OPTION_SIZES), profile, error)) &&
           sizes_make_cases(arena, arguments->operands, profile, error) &&
           (!option_given(arguments, OPTION_INSTR_ATSTART) ||
            override_start(arena, option_text(arguments, OPTION_INSTR_ATSTART), profile, error)) &&
           option_seconds(arguments, OPTION_TIMEOUT, &profile->timeout, error) &&
           choose_regions(arena, arguments->values[OPTION_REGION], profile, error) &&
           engine_check_name(arena, profile->engine, error);
}
