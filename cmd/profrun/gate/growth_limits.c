#include "gate/growth_limits.h"

#include "analysis/line_pairs.h"
#include "analysis/text_change.h"
#include "base/unicode.h"

enum { MAX_LINES_NAMED = 5 };

static const SourceText *text_of(const StoredRun *run, const GrowingLine *line)
{
    SCRATCH(arena);
    return table_get(&run->record.sources, &(Name){intern(as_utf8(&arena, line->place.file))});
}

bool growth_limit_check(Arena *arena, const Limit *limit, const StoredRun *run, const Family *family,
                        LimitResult *result, Error *error)
{
    const Result *largest = largest_member(family);
    Growth growth;
    if (!limit_fits(arena, limit, &largest->events, &largest->method, error) ||
        !family_growth(arena, run, family, limit->name, &growth, error))
        return false;
    bool is_exceeded = growth.fit.least > limit->order;
    *result = (LimitResult){family->name, limit, RESULT_UNCHECKED, growth.problem, .cause = growth.problem};
    if (growth.problem && !is_exceeded)
        return true;
    result->kind = is_exceeded ? RESULT_EXCEEDED : RESULT_HELD;
    result->ratio = 1.0 + growth.fit.least - limit->order;
    result->text = format(arena, "%s %s; the limit is %s", limit->name, fit_verb(arena, growth.fit),
                          growth_order_name(limit->order));
    result->explanation = is_exceeded ? growth.problem : NULL;
    EACH (line, growth.lines)
        if (line->fit.least > limit->order && result->culprits.count < MAX_LINES_NAMED)
            PUSH(arena, result->culprits,
                 (Culprit){.file = equal(line->place.file, "???") ? NULL : outline_file(line->place.file),
                           .function = line->place.function,
                           .line = (int64_t)line->place.line,
                           .text = text_of(run, line),
                           .summary = growing_line_text(arena, &growth, line)});
    return true;
}

/* Its number in the old side's text; or 0 if it is new, or cannot be paired. */
static uint64_t line_before(const StoredRun *old, const StoredRun *new, const GrowingLine *line)
{
    const SourceText *text = text_of(new, line), *before = text ? find_counterpart(&old->record.sources, text) : NULL;
    if (!before || !before->marks || !text->marks)
        return 0;
    TextChange change = text_change(before->marks, text->marks);
    return line->place.line < change.new.count ? change.new.items[line->place.line].partner : 0;
}

/* The line itself; for a new one, the fastest of its function; and for one of a new function, the fastest of all. It is
 * NULL if nothing grew. */
static const GrowingLine *counterpart(const Growth *before, const GrowingLine *line, uint64_t number)
{
    const GrowingLines lists[] = {before->lines, before->others};
    const GrowingLine *fastest = NULL;
    Name function = outline_name(line->place.function, ""), file = outline_file(line->place.file);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH (other, lists[i]) {
            if (number && other->place.line == number && outline_file(other->place.file) == file)
                return other;
            if ((!fastest || other->fit.most > fastest->fit.most) &&
                outline_name(other->place.function, "") == function)
                fastest = other;
        }
    return fastest ? fastest : before->lines.items;
}

static double cost_at_largest(const Growth *growth, const GrowingLine *line)
{
    return line ? line->counts[growth->ladder.count - 1] : 0;
}

static bool add_risen(Arena *arena, const StoredRun *old, const Family *before, const StoredRun *new, const Family *now,
                      const char *event, Strings *sentences, Error *error)
{
    SCRATCH(scratch);
    Growth was, is;
    if (!family_growth(&scratch, old, before, event, &was, error) ||
        !family_growth(&scratch, new, now, event, &is, error))
        return false;
    size_t named = 0;
    EACH (line, is.lines) {
        if (was.problem || named == MAX_LINES_NAMED || line->fit.least < MAX(was.fit.least, GROWS_LOG_N))
            break;
        uint64_t number = line_before(old, new, line);
        const GrowingLine *earlier = counterpart(&was, line, number);
        Fit fit = earlier ? earlier->fit : (Fit){0};
        bool is_dearer =
            !earlier || earlier->place.line != number || cost_at_largest(&is, line) > cost_at_largest(&was, earlier);
        if (line->fit.least <= fit.most || !is_dearer)
            continue;
        named++;
        PUSH(arena, *sentences,
             format(arena, "region '%s': the order of %s rose from %s: %s", now->name, event, fit_text(&scratch, fit),
                    growing_line_text(&scratch, &is, line)));
    }
    return true;
}

bool find_risen_orders(Arena *arena, const StoredRun *old, const Family *before, const StoredRun *new,
                       const Family *now, Strings *sentences, Error *error)
{
    const Result *largest = largest_member(now);
    for (size_t i = 0; i < largest->events.count; i++) {
        const char *event = largest->events.names[i];
        bool has_changed = false;
        int column = events_find(&largest_member(before)->events, event);
        for (size_t k = 0; column >= 0 && k < MIN(before->members.count, now->members.count); k++)
            has_changed |= now->members.items[k].result->totals[i] != before->members.items[k].result->totals[column];
        if (has_changed && (i == 0 || equal(event, "bytes")) &&
            !add_risen(arena, old, before, new, now, event, sentences, error))
            return false;
    }
    return true;
}
