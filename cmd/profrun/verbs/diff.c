#include "render/changes.h"
#include "verbs/reading.h"

enum { DEFAULT_TOP = 15, FIRST_PICTURE = 4 };
static const char format_names[] = "text json csv markdown svg html";

/* A bare word that is no file is the name of a baseline: the profile's, or else that of the other side's profile. */
static const char *resolve(Arena *arena, const Profile *profile, const char *profile_name, const char *word)
{
    Profile named = *profile;
    named.name = profile_name && *profile_name ? profile_name : profile->name;
    const char *baseline = baseline_path(arena, &named, word);
    return path_taken(word) || !is_file(baseline) ? word : baseline;
}

static void keep_regions(Arena *arena, Snapshot *snapshot, Strings names, Strings *matched)
{
    size_t kept = 0;
    EACH (region, snapshot->regions)
        if (region_is_chosen(arena, region->name, snapshot->has_cases, names, matched))
            snapshot->regions.items[kept++] = *region;
    snapshot->regions.count = kept;
}

static bool select_regions(Arena *arena, Snapshot *old, Snapshot *new, Strings names, Error *error)
{
    Strings matched = {0};
    keep_regions(arena, old, names, &matched);
    keep_regions(arena, new, names, &matched);
    EACH (name, names)
        if (!strings_contain(matched, *name))
            return FAIL(error, "neither side has a region named '%s'", *name);
    return old->regions.count + new->regions.count > 0 || FAIL(error, "neither side has any region");
}

static bool open_sides(Arena *arena, const Arguments *arguments, const Profile *profile, Snapshot *old, Snapshot *new,
                       Error *error)
{
    Strings operands = arguments->operands, regions = arguments->values[OPTION_REGION];
    const char *new_path =
        operands.count > 1 ? resolve(arena, profile, NULL, operands.items[1]) : latest_run(arena, arguments, error);
    return new_path && snapshot_open(arena, new_path, new, error) &&
           snapshot_open(arena,
                         resolve(arena, profile, option_given(arguments, OPTION_PROFILE) ? NULL : new->profile,
                                 operands.items[0]),
                         old, error) &&
           select_regions(arena, old, new, regions, error);
}

static bool draw(Arena *arena, const Arguments *arguments, const Comparison *comparison, Error *error)
{
    if (is_json_path(comparison->new->path))
        return FAIL(error, "a baseline holds no calls, so a flame graph needs a run or a callgrind file as NEW");
    Run run;
    Export export = {.arena = arena, .run = &run, .notes = comparison->notes, .threshold = -1};
    EACH (gap, comparison->gaps)
        PUSH(arena, export.notes, *gap);
    bool ok = open_run(arena, arguments, comparison->new->path, &run, error) &&
              export_run(arguments, &export, comparison->regions.items, comparison->regions.count, error);
    run_close(&run);
    return ok;
}

static bool print(Arena *arena, const Arguments *arguments, const Comparison *comparison, Format format, Error *error)
{
    Destination destination;
    int64_t top = format == FORMAT_TEXT || format == FORMAT_MARKDOWN ? DEFAULT_TOP : 0;
    if (!option_number(arguments, OPTION_TOP, 0, &top, error) ||
        !destination_open(arena, arguments, &destination, error))
        return false;
    Page page = page_of_text(arguments, destination.stream);
    page.format = format;
    changes_print(comparison, &page, top);
    return destination_close(&destination, error);
}

/* The formats that have no place for notes leave them to standard error. */
static void warn_of_notes(const Arguments *arguments, const Comparison *comparison)
{
    SCRATCH(arena);
    EACH (note, comparison->notes)
        warn(arguments, *note);
    EACH (gap, comparison->gaps)
        warn(arguments, *gap);
    EACH (verdict, comparison->verdicts)
        if (verdict->kind != VERDICT_HELD)
            warn(arguments, format(&arena, "region '%s': %s", verdict->region, verdict->text));
}

int verb_diff(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Snapshot old = {0}, new = {0};
    Comparison comparison;
    Error error;
    int chosen = FORMAT_TEXT;
    bool ok = expect_operands(arguments, 1, 2, &error) &&
              option_choice(arguments, OPTION_FORMAT, format_names, &chosen, &error) &&
              profile_from_option(arena, arguments, &profile, &error) &&
              open_sides(arena, arguments, &profile, &old, &new, &error) &&
              compare(arena, &old, &new, (Comparing){&profile, option_text(arguments, OPTION_EVENT), false},
                      &comparison, &error) &&
              (chosen >= FIRST_PICTURE ? draw(arena, arguments, &comparison, &error)
                                       : print(arena, arguments, &comparison, (Format)chosen, &error));
    if (ok && (chosen == FORMAT_CSV || chosen >= FIRST_PICTURE))
        warn_of_notes(arguments, &comparison);
    snapshot_close(&old);
    snapshot_close(&new);
    if (!ok)
        return complain(arguments, &error);
    return comparison_fails(&comparison) ? STATUS_LIMIT_EXCEEDED : 0;
}
