#include "cli/verbs/diff.h"

#include "cli/console.h"
#include "cli/destination.h"
#include "cli/exporting.h"
#include "cli/outputs.h"
#include "cli/profile_options.h"
#include "cli/run_operand.h"
#include "gate/gate.h"
#include "render/export/exporters.h"
#include "render/tables/changes.h"
#include "render/tables/formats.h"
#include "store/baseline.h"
#include "store/bases.h"

enum { DEFAULT_TOP = 15 };

/* The table formats come first, so that an index into this list is also an index into table_formats. */
static Strings format_names(Arena *arena)
{
    Strings names = table_format_names(arena), pictures = exporter_names(arena, true);
    EACH (name, pictures)
        PUSH(arena, names, *name);
    return names;
}

/* Resolves an operand to a path. A word that is not an existing path may name a baseline of `profile_name`, or of
 * `profile` if that name is NULL. Failing that, "base" means the base of the last --against. */
static const char *resolve(Arena *arena, const Profile *profile, const char *profile_name, const char *word)
{
    Profile named = *profile;
    named.name = profile_name && *profile_name ? profile_name : profile->name;
    const char *baseline = baseline_path(arena, &named, word);
    if (path_taken(word) || is_file(baseline))
        return path_taken(word) ? word : baseline;
    return equal(word, "base") ? bases_latest(arena, &named) : word;
}

static void keep_regions(Arena *arena, StoredRun *side, Strings names, Strings *matched)
{
    KEEP_THOSE(side->record.regions, region, result_is_chosen(arena, region, names, matched));
}

static bool select_regions(Arena *arena, StoredRun *old, StoredRun *new, Strings names, Error *error)
{
    Strings matched = {0};
    keep_regions(arena, old, names, &matched);
    keep_regions(arena, new, names, &matched);
    EACH (name, names)
        if (!strings_contain(matched, *name))
            return FAIL(error, "neither side has a region named '%s'", *name);
    return old->record.regions.count + new->record.regions.count > 0 || FAIL(error, "neither side has any region");
}

static bool open_sides(Arena *arena, const Arguments *arguments, const Profile *profile, const RowOptions *rows,
                       StoredRun *old, StoredRun *new, Error *error)
{
    Strings operands = arguments->operands, regions = arguments->values[OPTION_REGION];
    const char *new_path =
        operands.count > 1 ? resolve(arena, profile, NULL, operands.items[1]) : latest_run(arena, arguments, error);
    return new_path && baseline_or_run_open(arena, new_path, rows, new, error) &&
           baseline_or_run_open(arena,
                                resolve(arena, profile,
                                        option_given(arguments, OPTION_PROFILE) ? NULL : new->record.profile,
                                        operands.items[0]),
                                rows, old, error) &&
           select_regions(arena, old, new, regions, error);
}

static bool draw(Arena *arena, const Arguments *arguments, const Comparison *comparison, const ExportFormat *picture,
                 Error *error)
{
    if (comparison->new->is_baseline)
        return FAIL(error, "a baseline keeps no call graph, so a flame graph needs a run or a callgrind file as NEW");
    return export_run(arguments, picture,
                      &(Export){arena, .run = comparison->new, .comparison = comparison, .threshold = -1}, error);
}

static bool print(Arena *arena, const Arguments *arguments, const Comparison *comparison, const TableFormat *table,
                  Error *error)
{
    Destination destination;
    int64_t top = table->is_for_people ? DEFAULT_TOP : 0;
    if (!option_number(arguments, OPTION_TOP, 0, &top, error) ||
        !destination_open(arena, option_text(arguments, OPTION_OUTPUT), &destination, error))
        return false;
    Page page = page_for(destination.stream, table);
    table->comparison(&page, comparison, top ? (size_t)top : SIZE_MAX);
    return destination_close(&destination, error);
}

/* For a format that has no place for notes, they go to standard error. */
static void warn_of_notes(const Comparison *comparison)
{
    SCRATCH(arena);
    warn_of_each(comparison->notes);
    warn_of_each(comparison->unmeasured);
    warn_of_each(comparison->gaps);
    warn_of_each(changes_unchecked(&arena, comparison));
    EACH (result, comparison->results)
        if (result->kind == RESULT_EXCEEDED)
            warn(format(&arena, "region '%s': %s", result->region, result->text));
}

typedef struct {
    RowOptions rows;
    DiffOrder order;
    double threshold;
    const char *event;
} Listed;

static bool read_options(Arena *arena, const Arguments *arguments, Listed *listed, Error *error)
{
    /* The first four are in the order of DiffOrder. */
    Strings keys = split(arena, "self percent calls name inclusive change", ' ');
    size_t grouping = BY_FUNCTION, key = DIFF_BY_CHANGE;
    *listed = (Listed){.rows.hidden = arguments->values[OPTION_HIDE], .event = option_text(arguments, OPTION_EVENT)};
    if (!option_choice(arguments, OPTION_BY, option_choices(arena, OPTION_BY), &grouping, error))
        return false;
    if (!option_choice(arguments, OPTION_SORT, keys, &key, error)) {
        if (listed->event || equal(option_text(arguments, OPTION_SORT), "per-call"))
            return false;
        listed->event = option_text(arguments, OPTION_SORT);
    }
    listed->rows.grouping = (Grouping)grouping;
    listed->rows.is_inclusive = equal(*AT(keys, key), "inclusive") && grouping != BY_OWN;
    listed->order = key <= DIFF_BY_NAME ? (DiffOrder)key : DIFF_BY_CHANGE;
    return option_percent(arguments, OPTION_THRESHOLD, &listed->threshold, error);
}

/* Returns NULL to list the real functions. A flame graph chooses its own rows, unless --hide is given. */
static const RowOptions *rows_to_load(Listed *listed, const ExportFormat *picture)
{
    RowOptions *rows = &listed->rows;
    rows->is_inclusive &= !picture;
    return rows->hidden.count || rows->is_inclusive || (rows->grouping != BY_FUNCTION && !picture) ? rows : NULL;
}

/* Notes only the losses and the caveats about files. The run printed its other caveats when it ended. */
static void note_caveats(Arena *arena, Comparison *comparison)
{
    KEEP_THOSE(comparison->other_caveats, caveat, caveat_is_loss(caveat) || caveat->kind == NOTE_FILE);
    Strings told = caveats_told(arena, comparison->other_caveats);
    EACH (text, told)
        PUSH(arena, comparison->notes, *text);
}

static void arrange(Arena *arena, const Listed *listed, Comparison *comparison)
{
    comparison->rows = listed->rows;
    EACH (region, comparison->regions) {
        diff_arrange(region, listed->order, listed->threshold);
        const Result *old = region->old, *new = region->new;
        if (!old || !new || region->is_empty)
            continue;
        if (listed->rows.grouping == BY_OWN && !region->compares_own_lines)
            PUSH(arena, region->notes,
                 "one side has no lines of your own, so functions are listed: it is from an earlier release, or from a "
                 "build without -g");
        if (listed->rows.grouping == BY_SOURCE && source_rows_caveat(region))
            PUSH(arena, region->notes, source_rows_caveat(region));
    }
}

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    StoredRun old, new;
    Comparison comparison;
    Error error;
    Strings names = format_names(arena);
    size_t chosen = 0;
    Listed listed;
    if (!expect_operands(arguments, 1, 2, &error) || !option_choice(arguments, OPTION_FORMAT, names, &chosen, &error) ||
        !profile_from_option(arena, arguments, &profile, &error) || !read_options(arena, arguments, &listed, &error) ||
        !output_check(arguments, OPTION_OUTPUT, command_files(arena, arguments, &profile), &error))
        return complain(&error);
    const ExportFormat *picture = exporter_find(*AT(names, chosen));
    if (!open_sides(arena, arguments, &profile, rows_to_load(&listed, picture), &old, &new, &error) ||
        !compare(arena, &old, &new,
                 (ComparisonOptions){&profile, listed.event, option_given(arguments, OPTION_ALLOW_NEW)}, &comparison,
                 &error))
        return complain(&error);
    advise_accepting(arena, &comparison);
    note_caveats(arena, &comparison);
    arrange(arena, &listed, &comparison);
    comparison.has_grouping = option_given(arguments, OPTION_BY);
    if (!(picture ? draw(arena, arguments, &comparison, picture, &error)
                  : print(arena, arguments, &comparison, table_formats[chosen], &error)))
        return complain(&error);
    if (picture || !table_formats[chosen]->has_notes)
        warn_of_notes(&comparison);
    return comparison_fails(&comparison) ? STATUS_LIMIT_EXCEEDED : 0;
}

const Verb diff_verb = {
    .name = "diff",
    .usage = "OLD [NEW]",
    .summary = "show what changed, down to function and line",
    .examples = "profrun diff perf.json\n"
                "profrun diff --format markdown before after\n"
                "profrun diff --format html before after > diff.html",
    .options = OPTIONS(OPTION_FORMAT, OPTION_OUTPUT, OPTION_PROFILE, OPTION_REGION, OPTION_BY, OPTION_SORT,
                       OPTION_EVENT, OPTION_THRESHOLD, OPTION_TOP, OPTION_HIDE, OPTION_SOURCE_MAP, OPTION_LIMIT,
                       OPTION_ALLOW_NEW, OPTION_QUIET),
    .format_names = format_names,
    .run = run,
};
