#include "render/export/html/verdict.h"

#include "base/files.h"
#include "render/tables/changes.h"
#include "render/tables/failures.h"

enum { CULPRITS_SHOWN = 2 };

static json_t *side_of(Arena *arena, const StoredRun *side)
{
    Strings facts = {0};
    if (side->is_baseline)
        PUSH(arena, facts, "a baseline");
    if (side->record.command.count)
        PUSH(arena, facts, path_base(side->record.command.items[0]));
    if (side->record.finished)
        PUSH(arena, facts, side->record.finished);
    return json_pack("{s:o, s:o}", "title", json_text(stored_run_title(arena, side)), "facts", json_texts(facts));
}

static json_t *fault_of(Arena *arena, const Failure *failure)
{
    const LimitResult *worst = *AT(failure->excesses, 0);
    json_t *details = json_texts(failure->details);
    if (failure_others(arena, failure))
        json_array_append_new(details, json_text(failure_others(arena, failure)));
    return json_pack("{s:o, s:o, s:o}", "text", json_text(worst->text), "region", json_text(worst->region), "culprits",
                     details);
}

static json_t *faults_of(Arena *arena, const Comparison *comparison)
{
    json_t *faults = json_array();
    Failures failures = group_failures(arena, comparison, SIZE_MAX, CULPRITS_SHOWN);
    EACH (failure, failures)
        json_array_append_new(faults, fault_of(arena, failure));
    EACH (gap, comparison->gaps)
        json_array_append_new(
            faults, json_pack("{s:o}", "text", json_text(format(arena, "limits cannot be checked: %s", *gap))));
    Strings unchecked = changes_unchecked(arena, comparison);
    EACH (text, unchecked)
        json_array_append_new(faults, json_pack("{s:o}", "text", json_text(format(arena, "warning: %s", *text))));
    return faults;
}

json_t *page_verdict(const Export *export)
{
    static const char *const kinds[] = {"failed", "passed", "unjudged"};
    SCRATCH(arena);
    const Comparison *comparison = export->comparison;
    Headline headline = headline_of(&arena, comparison);
    json_t *notes = json_texts(comparison->unmeasured);
    if (comparison->set_aside)
        json_array_append_new(notes, json_text(comparison->set_aside));
    EACH (note, comparison->notes)
        json_array_append_new(notes, json_text(*note));
    if (comparison->advice)
        json_array_insert_new(notes, 0, json_text(comparison->advice));
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "kind", kinds[headline.kind], "text",
                     json_text(headline.text), "movements", json_text(headline.movements ? headline.movements : ""),
                     "old", side_of(&arena, comparison->old), "new", side_of(&arena, comparison->new), "faults",
                     faults_of(&arena, comparison), "notes", notes);
}
