#include "render/export/html/verdict.h"

#include "base/files.h"
#include "render/tables/changes.h"
#include "render/tables/headline.h"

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

static json_t *fault_of(Arena *arena, const LimitResult *result)
{
    return json_pack("{s:o, s:o, s:o}", "text", json_text(changes_excess(arena, result)), "region",
                     json_text(result->region), "culprits", json_texts(result->culprits));
}

static json_t *faults_of(Arena *arena, const Comparison *comparison)
{
    json_t *faults = json_array();
    Excesses excesses = rank_excesses(arena, comparison);
    EACH (result, excesses)
        json_array_append_new(faults, fault_of(arena, *result));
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
    json_t *notes = json_texts(comparison->notes);
    if (comparison->advice)
        json_array_insert_new(notes, 0, json_text(comparison->advice));
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "kind", kinds[headline.kind], "text",
                     json_text(headline.text), "movements", json_text(headline.movements ? headline.movements : ""),
                     "old", side_of(&arena, comparison->old), "new", side_of(&arena, comparison->new), "faults",
                     faults_of(&arena, comparison), "notes", notes);
}
