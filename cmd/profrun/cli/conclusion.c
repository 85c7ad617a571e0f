#include "cli/conclusion.h"

#include <errno.h>

#include "base/files.h"
#include "base/privacy.h"
#include "base/unicode.h"
#include "cli/outputs.h"
#include "gate/health.h"
#include "render/shorten.h"
#include "render/tables/markdown_format.h"
#include "render/tables/review.h"
#include "store/baseline_writer.h"

enum { FUNCTIONS_SHOWN = 5, FEW_REGIONS = 2, BRIEF_WARNINGS = 3 };

/* The summary is written in place, since a CI system may have the file open. */
static bool summary_open(const char *path, Page *page, Error *error)
{
    *page = (Page){.out = fopen(path, "we"), .format = &markdown_format};
    return page->out || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static bool summary_close(const char *path, const Page *page, Error *error)
{
    return fclose(page->out) == 0 || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static bool clear_summary(const char *path, Error *error)
{
    Page page;
    return !path || (summary_open(path, &page, error) && summary_close(path, &page, error));
}

static Strings program_arguments(Arena *arena, const Arguments *arguments, const Profile *profile)
{
    Strings words = {0};
    for (size_t i = 1; arguments->verb->takes_command && i < arguments->operands.count; i++)
        PUSH(arena, words, arguments->operands.items[i]);
    for (size_t i = 1; i < profile->command.count; i++)
        PUSH(arena, words, profile->command.items[i].text);
    EACH (listed, profile->cases) {
        LocatedTexts own = words_of_case(arena, listed);
        for (size_t i = listed->command.count ? 1 : 0; i < own.count; i++)
            PUSH(arena, words, own.items[i].text);
    }
    return words;
}

bool conclusion_open(Arena *arena, const Arguments *arguments, FILE *out, ProfileReader *read_profile, Profile *profile,
                     Conclusion *conclusion, Error *error)
{
    Error of_profile;
    bool has_profile = read_profile(arena, arguments, profile, &of_profile);
    *conclusion = (Conclusion){.is_quiet = option_given(arguments, OPTION_QUIET),
                               .is_verbose = option_given(arguments, OPTION_VERBOSE),
                               .private_words = program_arguments(arena, arguments, profile)};
    if (!output_check(arguments, OPTION_SUMMARY, command_files(arena, arguments, profile), error))
        return false;
    conclusion->summary = option_given(arguments, OPTION_DRY_RUN) ? NULL : option_text(arguments, OPTION_SUMMARY);
    if (!has_profile)
        *error = of_profile;
    return has_profile && clear_summary(conclusion->summary, error) &&
           page_open(arguments, out, &conclusion->page, error);
}

int conclude_with_bad_usage(Strings words, const Error *error)
{
    SCRATCH(arena);
    Conclusion conclusion = {0};
    bool is_dry = strings_contain(words, "--dry-run") || strings_contain(words, "-n"), is_value = false;
    EACH (word, words) {
        const char *path = is_value ? *word : after(*word, "--summary=");
        is_value = equal_or_null(*word, "--summary");
        if (path && !is_dry && review_begins(file_beginning(&arena, path)))
            conclusion.summary = path;
    }
    return conclude_with_error(&conclusion, error);
}

int conclude_with_error(const Conclusion *conclusion, const Error *error)
{
    SCRATCH(arena);
    Error ignored;
    Page page;
    if (conclusion->summary && summary_open(conclusion->summary, &page, &ignored)) {
        review_print_error(&page, without_arguments(&arena, error->message, conclusion->private_words));
        summary_close(conclusion->summary, &page, &ignored);
    }
    return complain(error);
}

bool gate_from_arguments(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error)
{
    GateOptions asked = {profile, option_text(arguments, OPTION_BASELINE), option_text(arguments, OPTION_SAVE_BASELINE),
                         option_given(arguments, OPTION_ALLOW_NEW)};
    const char *folder = option_text(arguments, OPTION_OUTPUT);
    return gate_open(arena, asked, gate, error) &&
           (!folder || !gate->baseline || !is_same_file(folder, gate->baseline->path) ||
            FAIL(error, "--output would replace %s, which is the baseline; give it another folder", folder));
}

static void print_empty_regions(Arena *arena, const Record *record, bool is_quiet)
{
    Caveats empty = {0};
    EACH (region, record->regions)
        if (result_failed(region) || (region->why_empty && !is_quiet)) {
            Caveat caveat =
                caveat_of(arena, region->optional ? NOTE_OTHER : NOTE_NAME, region->name, NULL, " measured nothing: %s",
                          abridged(arena, printable(arena, region->why_empty, "")));
            caveat.text = format(arena, "%s%s", region->optional ? "optional " : "", caveat.text);
            PUSH(arena, empty, caveat);
        }
    Strings told = caveats_told(arena, empty);
    EACH (text, told)
        say(*text);
}

static void print_problems(Arena *arena, const Record *record, Strings warnings, bool is_quiet, bool is_brief)
{
    size_t left_out = is_brief && warnings.count > BRIEF_WARNINGS + 1 ? warnings.count - BRIEF_WARNINGS : 0;
    warnings.count -= left_out;
    warn_of_each(warnings);
    if (left_out)
        say(format(arena, "and %zu more warnings; -v shows all", left_out));
    print_empty_regions(arena, record, is_quiet);
    EACH (listed, record->cases)
        if (listed->status)
            say(format(arena, "case '%s' failed, with status %d", listed->name, listed->status));
    if (record->failed_tests.count)
        say(describe_failure(arena, record));
}

/* For a run with no comparison. A comparison prints these notes itself. */
static void note_unmeasured(Arena *arena, const Record *record)
{
    EACH (sentence, record->unmeasured)
        say(format(arena, "note: %s", *sentence));
}

/* If this run was cut short and the earlier run was kept, says so and forces a failing status. Otherwise a script could
 * take the earlier run in that folder for this one. */
static int fail_if_earlier_run_kept(Arena *arena, const char *asked, const StoredRun *run, int status)
{
    if (!asked || is_same_file(asked, run->path))
        return status;
    say(format(arena, "this run was cut short, so the earlier run in %s was left as it was; this one is in %s", asked,
               run->path));
    return status ? status : STATUS_FAILED;
}

static void keep_what_needs_attention(Comparison *comparison)
{
    KEEP_THOSE(comparison->results, result, result->kind != RESULT_HELD);
    if (!comparison_fails(comparison))
        comparison->regions.count = 0;
}

static bool save_baseline(Arena *arena, const Gate *gate, const Judgement *judgement, bool is_quiet, Error *error)
{
    if (!judgement->may_save) {
        say(format(arena, "the run %s, so the baseline %s was left as it was",
                   judgement->comparison.new->record.ending.interrupted ? "was interrupted"
                                                                        : "failed or did not pass its limits",
                   gate->save_path));
        return true;
    }
    if (!baseline_save(gate->save_path, judgement->comparison.new, error))
        return false;
    if (!is_quiet)
        say(format(arena, "saved the baseline %s", gate->save_path));
    return true;
}

static bool has_anything(const Comparison *comparison)
{
    return comparison->regions.count || comparison->results.count || comparison->notes.count ||
           comparison->gaps.count || comparison->unmeasured.count || comparison->advice;
}

static bool write_summary(const char *path, const StoredRun *run, Comparison comparison, Strings warnings, Error *error)
{
    Page page;
    if (!summary_open(path, &page, error))
        return false;
    comparison.warnings = warnings;
    page.format->comparison(&page, &comparison, FUNCTIONS_SHOWN);
    bool ok = comparison.regions.count || page.format->overview(&page, run, error);
    return summary_close(path, &page, error) && ok;
}

/* The verdict usually replaces the overview, unless the run has a spread over repeats or ranks to show. */
static bool needs_overview(const Conclusion *conclusion, const Gate *gate, const Record *record)
{
    bool has_spread = false;
    EACH (region, record->regions)
        has_spread |= region->repeat.runs || region->ranks.count;
    return conclusion->is_verbose || has_spread || !conclusion->page.format->is_for_people ||
           (!gate->baseline &&
            (!profile_has_limits(gate->profile) || record->regions.count <= FEW_REGIONS || record_has_sizes(record)));
}

int conclude(Arena *arena, const Conclusion *conclusion, const Gate *gate, StoredRun *run, int status)
{
    Error error;
    Judgement judgement;
    Comparison *comparison = &judgement.comparison;
    bool is_quiet = conclusion->is_quiet;
    /* The terminal may have changed its size during the run. */
    Page page = page_for(conclusion->page.out, conclusion->page.format);
    bool leads = page.format->leads_with_verdict;
    bool is_brief = page.format->is_monospaced && !conclusion->is_verbose;
    if (!is_quiet && !leads && needs_overview(conclusion, gate, &run->record) &&
        !page.format->overview(&page, run, &error))
        return conclude_with_error(conclusion, &error);

    bool is_judged = gate_judge(arena, gate, run, status, &judgement, &error);
    Strings warnings = caveats_told(arena, comparison->other_caveats);
    print_problems(arena, &run->record,
                   is_judged && page.format->has_notes ? warnings : record_warnings(arena, &run->record), is_quiet,
                   is_brief && comparison->results.count);
    if (!is_judged)
        return conclude_with_error(conclusion, &error);
    if (!is_quiet && !comparison->unmeasured.count)
        note_unmeasured(arena, &run->record);
    judgement.status = fail_if_earlier_run_kept(arena, conclusion->folder, run, judgement.status);
    comparison->failure = judgement.status ? describe_failure(arena, &run->record) : NULL;
    bool is_stored = (!gate->save_path || save_baseline(arena, gate, &judgement, is_quiet, &error)) &&
                     (!conclusion->summary || write_summary(conclusion->summary, run, *comparison, warnings, &error));
    if (is_quiet)
        keep_what_needs_attention(comparison);
    if (has_anything(comparison))
        page.format->comparison(&page, comparison, is_brief ? BRIEFLY : FUNCTIONS_SHOWN);
    if (!is_stored || (!is_quiet && leads && !comparison->regions.count && !page.format->overview(&page, run, &error)))
        return conclude_with_error(conclusion, &error);
    return judgement.status;
}
