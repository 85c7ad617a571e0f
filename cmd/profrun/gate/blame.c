#include "gate/blame.h"

#include "gate/noise.h"
#include "symbols/pattern.h"

enum { MAX_CULPRITS = 5, MAX_CULPRIT_LINES = 3 };
/* A line with a smaller share of the rise is not worth a reader's time. */
static const double SLIGHT = 0.05;
/* An edit that fits the rise at least this well, relative to the best, is a candidate for the same cause: one probably
 * calls the other. Edits that add up to this fraction of the rise are taken to explain it. */
static const double ALIKE = 0.8;

typedef struct {
    Arena *arena;
    const RegionChange *change;
    bool has_baseline;
    double rise; /* without the noise that is set aside */
    Culprits culprits;
} Blame;

static void add_line(Blame *blame, const OwnLineChange *line)
{
    Arena *arena = blame->arena;
    EACH (known, blame->culprits)
        if (known->file == line->file && known->line == line->line)
            return;
    const char *led_to = blame->has_baseline ? line->led_to : own_line_calls(arena, line);
    const char *summary =
        format(arena, "%s  %s%s  %s%s(in %s)", own_place(arena, line->file, line->line), blame->has_baseline ? "+" : "",
               amount_text(arena, change_delta(line->cost), blame->change->unit), led_to, *led_to ? "  " : "",
               brief_name(arena, line->function));
    if (blame->culprits.count < MAX_CULPRITS)
        PUSH(arena, blame->culprits,
             (Culprit){line->file, line->function, line->line, line->text, line->is_edited, summary,
                       change_delta(line->cost), copy(arena, led_to)});
}

/* How well an edit explains the rise, from 0 to 1. It is 1 if the edit grew by exactly the rise. An edit that grew far
 * more has mostly taken over work from elsewhere. */
static double fit_of(const Blame *blame, const OwnLineChange *edit)
{
    double growth = (double)change_delta(edit->cost);
    return growth <= 0 ? 0 : growth < blame->rise ? growth / blame->rise : blame->rise / growth;
}

/* Of the edits that fit best, chooses the innermost, which is the one with the largest fraction of new cost. */
static const OwnLineChange *next_edit(const Blame *blame, const bool *is_taken)
{
    const RegionChange *change = blame->change;
    const OwnLineChange *chosen = NULL;
    double best = 0, newest = 0;
    EACH (edit, change->edits)
        best = is_taken[edit - change->edits.items] ? best : MAX(best, fit_of(blame, edit));
    EACH (edit, change->edits) {
        if (is_taken[edit - change->edits.items] || fit_of(blame, edit) < MAX(best * ALIKE, SLIGHT))
            continue;
        double share = fit_of(blame, edit) * (double)change_delta(edit->cost) / (double)edit->cost.new;
        chosen = share > newest || (share == newest && !edit->only_calls) ? edit : chosen;
        newest = MAX(newest, share);
    }
    return chosen;
}

/* Returns whether the edits explain the rise. */
static bool name_edits(Blame *blame)
{
    bool *is_taken = NEW(blame->arena, bool, blame->change->edits.count);
    double explained = 0;
    for (const OwnLineChange *edit; blame->culprits.count < MAX_CULPRITS && (edit = next_edit(blame, is_taken));) {
        is_taken[edit - blame->change->edits.items] = true;
        if (!edit->only_calls || explained < ALIKE * blame->rise)
            add_line(blame, edit);
        explained += (double)change_delta(edit->cost);
    }
    return explained >= ALIKE * blame->rise;
}

/* Whether the line's rise is no more than the noise of lazy binding and of the libc routines that it calls. The
 * routines count only if the line's calls have not changed. */
static bool may_be_noise(const OwnLineChange *line, const Noise *noise)
{
    Count explained = 0;
    for (size_t i = 0; !*line->led_to && line->leads_to && i < line->leads_to->functions.count; i++)
        explained += MAX(noise->of[routine_named(line->leads_to->functions.items[i].function)], 0);
    return change_delta(line->cost) <= explained + noise->of[ROUTINE_BINDING];
}

static void name_other_lines(Blame *blame, const Noise *noise)
{
    Count largest = 0;
    EACH (line, blame->change->own_lines) {
        Count growth = change_delta(line->cost);
        if (growth <= 0 || (double)growth < SLIGHT * (double)largest || line->is_edited || may_be_noise(line, noise))
            continue;
        largest = MAX(largest, growth);
        add_line(blame, line);
    }
}

static const char *describe_growth(Arena *arena, const FunctionChange *function, Unit unit)
{
    Text text = {.arena = arena};
    text_add(&text, function->name);
    if (function->old_name)
        text_printf(&text, " (renamed from %s)", function->old_name);
    text_printf(&text, ": +%s (%s)", amount_text(arena, change_delta(function->self), unit),
                change_percent(arena, function->self));
    size_t shown = 0;
    EACH (line, function->lines)
        if (change_delta(line->self) > 0 && shown++ < MAX_CULPRIT_LINES)
            text_printf(&text, "%s %s:%lld +%s", shown == 1 ? ", at" : ",", line->file, (long long)line->line,
                        amount_text(arena, change_delta(line->self), unit));
    return text_string(&text);
}

static void name_functions(Blame *blame)
{
    Arena *arena = blame->arena;
    Unit unit = blame->change->unit;
    EACH (function, blame->change->functions)
        if (change_delta(function->self) > 0 && blame->culprits.count < MAX_CULPRITS)
            PUSH(arena, blame->culprits,
                 (Culprit){.function = function->name,
                           .growth = change_delta(function->self),
                           .summary = blame->has_baseline ? describe_growth(arena, function, unit)
                                                          : format(arena, "%s: %s", function->name,
                                                                   amount_text(arena, function->self.new, unit))});
}

Culprits blame(Arena *arena, const Result *old, const Result *new, const char *event)
{
    SCRATCH(scratch);
    Result nothing = {.name = new->name, .events = new->events, .tally.calls = UNKNOWN_CALLS};
    Result sides[] = {old ? *old : nothing, *new};
    /* Where both sides know what is inlined, that is blamed, and not its host. */
    bool knows_source = new->outline.own_functions.count && (!old || old->outline.own_functions.count);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i].outline.rows =
            knows_source && sides[i].outline.source_functions.count ? &sides[i].outline.source_functions : NULL;
    RegionChange change;
    Error ignored;
    if (!diff_region(&scratch, &sides[0], &sides[1], event, &change, &ignored))
        return (Culprits){0};
    Blame found = {arena, &change, old != NULL, .rise = (double)MAX(judged_change(&change), 1)};
    Noise noise = equal(change.event, "Ir") ? noise_between(&sides[0], new) : (Noise){0};
    if (!name_edits(&found))
        name_other_lines(&found, &noise);
    if (!found.culprits.count)
        name_functions(&found);
    return found.culprits;
}
