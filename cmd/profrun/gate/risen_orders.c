#include "gate/risen_orders.h"

#include "analysis/line_pairs.h"
#include "analysis/text_change.h"

enum { MAX_LINES_NAMED = 5 };

/* The line's number in the old source. 0 if the line is new, or cannot be paired. */
static uint64_t line_before(const StoredRun *old, const StoredRun *new, const GrowingLine *line)
{
    const SourceText *text = growing_line_source(new, line),
                     *before = text ? find_counterpart(&old->record.sources, text) : NULL;
    if (!before || !before->marks || !text->marks)
        return 0;
    TextChange change = text_change(before->marks, text->marks);
    return line->place.line < change.new.count ? change.new.items[line->place.line].partner : 0;
}

/* The old line to compare with: the same line if it is found, or else the fastest-growing line of the same function, or
 * else the fastest-growing line of all. NULL if nothing grew on the old side. */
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
    return line->counts[growth->ladder.count - 1];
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
        if (was.problem || named == MAX_LINES_NAMED)
            break;
        uint64_t number = line_before(old, new, line);
        const GrowingLine *earlier = counterpart(&was, line, number);
        Fit fit = earlier ? earlier->fit : (Fit){0};
        double more = cost_at_largest(&is, line) -
                      (earlier && earlier->place.line == number ? cost_at_largest(&was, earlier) : 0);
        /* The compiler may only have moved work from one line to another. */
        bool is_new_work = more > 0 && (line->fit.least > was.fit.most || 2 * (is.total - was.total) >= more);
        if (line->fit.least <= fit.most || !is_new_work)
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
