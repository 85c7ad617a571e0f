#include "cli/conclusion.h"

#include <errno.h>

#include "base/unicode.h"
#include "gate/verdict.h"
#include "render/shorten.h"
#include "render/tables/markdown_format.h"
#include "render/tables/review.h"

enum { FUNCTIONS_SHOWN = 5 };

/* It is written in place, since a CI system may have the file open. */
static bool summary_open(const char *path, Page *page, Error *error)
{
    *page = (Page){.out = fopen(path, "we"), .format = &markdown_format};
    return page->out || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static bool summary_close(const char *path, const Page *page, Error *error)
{
    return fclose(page->out) == 0 || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

bool conclusion_open(const Arguments *arguments, FILE *out, Conclusion *conclusion, Error *error)
{
    *conclusion = (Conclusion){.summary = option_text(arguments, OPTION_SUMMARY),
                               .is_quiet = option_given(arguments, OPTION_QUIET)};
    Page page;
    if (conclusion->summary &&
        !(summary_open(conclusion->summary, &page, error) && summary_close(conclusion->summary, &page, error)))
        return false;
    return page_open(arguments, out, &conclusion->page, error);
}

int conclude_with_error(const Conclusion *conclusion, const Error *error)
{
    Error ignored;
    Page page;
    if (conclusion->summary && summary_open(conclusion->summary, &page, &ignored)) {
        review_print_error(&page, error);
        summary_close(conclusion->summary, &page, &ignored);
    }
    return complain(error);
}

bool gate_from_arguments(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error)
{
    GateOptions asked = {profile, option_text(arguments, OPTION_BASELINE), option_text(arguments, OPTION_SAVE_BASELINE),
                         .is_selection = option_given(arguments, OPTION_REGION) ||
                                         option_given(arguments, OPTION_CASE) || option_given(arguments, OPTION_SHARD),
                         .allows_new = option_given(arguments, OPTION_ALLOW_NEW)};
    return gate_open(arena, asked, gate, error);
}

static void print_troubles(Arena *arena, const Record *record, bool is_quiet)
{
    warn_of_each(record->warnings);
    EACH (region, record->regions)
        if (region_failed(region) || (region->why_empty && !is_quiet))
            say(format(arena, "%sregion '%s' measured nothing: %s", region->optional ? "optional " : "", region->name,
                       abridged(arena, printable(arena, region->why_empty, ""))));
    EACH (listed, record->cases)
        if (listed->status)
            say(format(arena, "case '%s' failed, with status %d", listed->name, listed->status));
    if (record->failed_tests.count)
        say(describe_failure(arena, record));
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
        say(format(arena, "the run failed, so the baseline %s was left as it was", gate->save_path));
        return true;
    }
    if (!gate_save(gate, judgement, error))
        return false;
    if (!is_quiet)
        say(format(arena, "saved the baseline %s", gate->save_path));
    return true;
}

static bool has_anything(const Comparison *comparison)
{
    return comparison->regions.count || comparison->results.count || comparison->notes.count ||
           comparison->gaps.count || comparison->advice;
}

static bool write_summary(const char *path, const StoredRun *run, Comparison comparison, Error *error)
{
    Page page;
    if (!summary_open(path, &page, error))
        return false;
    comparison.warnings = run->record.warnings;
    page.format->comparison(&page, &comparison, FUNCTIONS_SHOWN);
    bool ok = comparison.regions.count || page.format->overview(&page, run, error);
    return summary_close(path, &page, error) && ok;
}

int conclude(Arena *arena, const Conclusion *conclusion, const Gate *gate, const StoredRun *run, int status)
{
    Error error;
    Judgement judgement;
    Comparison *comparison = &judgement.comparison;
    bool is_quiet = conclusion->is_quiet;
    /* The terminal may have changed its size during the run. */
    Page page = page_for(conclusion->page.out, conclusion->page.format);
    bool leads = page.format->leads_with_verdict;
    if (!is_quiet && !leads && !page.format->overview(&page, run, &error))
        return conclude_with_error(conclusion, &error);
    print_troubles(arena, &run->record, is_quiet);

    if (!gate_judge(arena, gate, run, status, &judgement, &error))
        return conclude_with_error(conclusion, &error);
    comparison->failure = status ? describe_failure(arena, &run->record) : NULL;
    bool is_stored = (!gate->save_path || save_baseline(arena, gate, &judgement, is_quiet, &error)) &&
                     (!conclusion->summary || write_summary(conclusion->summary, run, *comparison, &error));
    if (is_quiet)
        keep_what_needs_attention(comparison);
    if (has_anything(comparison))
        page.format->comparison(&page, comparison, FUNCTIONS_SHOWN);
    if (!is_stored || (!is_quiet && leads && !comparison->regions.count && !page.format->overview(&page, run, &error)))
        return conclude_with_error(conclusion, &error);
    return judgement.status;
}
