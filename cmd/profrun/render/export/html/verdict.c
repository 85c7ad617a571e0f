#include "render/export/html/verdict.h"

#include "render/tables/changes.h"
#include "render/tables/headline.h"

/* `run` is NULL for a baseline. */
static json_t *side_of(Arena *arena, const Snapshot *snapshot, const StoredRun *run)
{
    Strings facts = {0};
    if (!run)
        PUSH(arena, facts, "a baseline");
    if (run && run->record.command.count)
        PUSH(arena, facts, shell_words(arena, run->record.command));
    if (run && run->record.finished)
        PUSH(arena, facts, run->record.finished);
    return json_pack("{s:o, s:o}", "title", json_text(snapshot_title(arena, snapshot)), "facts", json_texts(facts));
}

static json_t *fault_of(Arena *arena, const LimitResult *result)
{
    return json_pack("{s:o, s:o, s:o}", "text", json_text(changes_result_text(arena, result)), "region",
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
    EACH (result, comparison->results)
        if (result->kind == RESULT_UNCHECKED)
            json_array_append_new(faults, fault_of(arena, result));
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
                     "old", side_of(&arena, comparison->old, export->old_run), "new",
                     side_of(&arena, comparison->new, export->run), "faults", faults_of(&arena, comparison), "notes",
                     notes);
}
