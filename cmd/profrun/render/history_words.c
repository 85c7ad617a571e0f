#include "render/history_words.h"

#include <math.h>
#include <time.h>

#include "gate/diff.h"
#include "symbols/pattern.h"

const char *short_id(Arena *arena, const History *history, size_t commit)
{
    return format(arena, "%.7s", AT(history->commits, commit)->commit->id);
}

const char *commit_date(Arena *arena, const Commit *commit)
{
    char text[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){commit->time}, &parts))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return copy(arena, text);
}

const char *history_heading(Arena *arena, const History *history)
{
    static const char *const of_several[COMMIT_STATUSES] = {
        [COMMIT_UNBUILT] = "do not build", [COMMIT_FAILED] = "fail", [COMMIT_LACKING] = "lack a region"};
    int64_t counts[COMMIT_STATUSES] = {0};
    Strings parts = {0};
    for (size_t i = history->has_base; i < history->commits.count; i++)
        counts[history->commits.items[i].status]++;
    for (CommitStatus status = 0; status < COMMIT_STATUSES; status++)
        if (counts[status])
            PUSH(arena, parts,
                 format(arena, "%s %s", with_commas(arena, counts[status]),
                        counts[status] > 1 && of_several[status] ? of_several[status] : commit_status_name(status)));
    return format(arena, "%s over %s of %s: %s", history->event,
                  counted(arena, (int64_t)(history->commits.count - history->has_base), "commit"), history->range,
                  join(arena, parts, ", "));
}

const char *step_percent(Arena *arena, const TrendStep *step)
{
    Shift shift = step->shift;
    const char *whole = change_percent(arena, (Change){shift.old, shift.new});
    bool has_noise =
        shift.old && fabs(percent_of((double)(shift.new - shift.old), (double)shift.old) - shift.percent) >= 0.01;
    return has_noise ? format(arena, "%s, or %+.2f%% without libc's noise", whole, shift.percent) : whole;
}

Strings step_notes(Arena *arena, const History *history, const TrendStep *step)
{
    Strings notes = {0};
    int64_t between = (int64_t)(step->commit - step->since) - 1;
    if (between)
        PUSH(arena, notes,
             format(arena, "compared with %s, so the cause may be in the %s between them",
                    short_id(arena, history, step->since), between > 1 ? counted(arena, between, "commit") : "commit"));
    EACH (note, step->notes)
        PUSH(arena, notes, *note);
    return notes;
}

const char *step_line_summary(Arena *arena, const History *history, const StepLine *line)
{
    const char *change =
                   format(arena, "%s%s", line->change > 0 ? "+" : "", amount_text(arena, line->change, history->unit)),
               *function = brief_name(arena, line->function);
    if (!line->file || equal(line->file, "???"))
        return format(arena, "%s  %s", function, change);
    return format(arena, "%s  %s  %s%s(in %s)", own_place(arena, line->file, line->line), change, line->calls,
                  *line->calls ? "  " : "", function);
}

const char *drift_text(Arena *arena, const History *history, const Drift *drift)
{
    return format(arena, "%+.2f%% from %s to %s, in %s that each stay under %g%%", drift->percent,
                  short_id(arena, history, drift->since), short_id(arena, history, drift->commit),
                  counted(arena, (int64_t)drift->rises, "rise"), drift->threshold);
}

const char *renaming_text(Arena *arena, const History *history, const Renaming *renaming)
{
    return format(arena, "%s renames the %s '%s' to '%s'", short_id(arena, history, renaming->commit),
                  renaming->is_of_function ? "function" : "region", renaming->from, renaming->to);
}

Strings history_notes(Arena *arena, const History *history)
{
    Strings notes = {0};
    bool has_skipped = false;
    EACH (commit, history->commits)
        has_skipped |= commit->status == COMMIT_SKIPPED;
    if (has_skipped)
        PUSH(arena, notes,
             "--step skips the commits between two that agree, so it misses a rise that is undone before the next "
             "measured commit, and a commit there that fails");
    EACH (warning, history->warnings)
        PUSH(arena, notes, *warning);
    return notes;
}

const char *step_line_text(Arena *arena, const StepLine *line)
{
    return line->context.count ? trimmed(arena, *AT(line->context, line->line - line->first_line)) : NULL;
}
