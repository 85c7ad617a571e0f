#include "analysis/text_change.h"

enum { MAX_DEPTH = 8 };

/* The lines from `first` up to, but not including, `end`. */
typedef struct {
    uint32_t first, end;
} Stretch;

/* Each side has a line 0 and one past its last, which are pairs from the start. */
typedef struct {
    Name marks;
    LineFate *lines;
    uint32_t end; /* the number of the line past the last */
} Side;

static uint64_t mark_of(Side side, uint32_t line)
{
    uint64_t mark = 0;
    memcpy(&mark, side.marks + (size_t)(line - 1) * MARK_LENGTH, MARK_LENGTH);
    return mark;
}

static bool is_free(Side side, uint32_t line)
{
    return line > 0 && line < side.end && !side.lines[line].partner;
}

static bool pair_if_equal(Side old, uint32_t before, Side new, uint32_t now)
{
    if (!is_free(old, before) || !is_free(new, now) || mark_of(old, before) != mark_of(new, now))
        return false;
    old.lines[before].partner = now;
    new.lines[now].partner = before;
    return true;
}

static bool pair_unique(Side old, Stretch before, Side new, Stretch now)
{
    typedef struct {
        uint64_t mark;
        uint32_t olds, news, old, new;
    } Occurrences;
    SCRATCH(arena);
    Table marks = TABLE(uint64_t, Occurrences);
    for (uint32_t line = before.first; line < before.end; line++) {
        Occurrences *found = table_put(&arena, &marks, &(uint64_t){mark_of(old, line)});
        found->olds++;
        found->old = line;
    }
    for (uint32_t line = now.first; line < now.end; line++) {
        Occurrences *found = table_put(&arena, &marks, &(uint64_t){mark_of(new, line)});
        found->news++;
        found->new = line;
    }
    bool any = false;
    EACH_ROW (const Occurrences, found, marks)
        any |= found->olds == 1 && found->news == 1 && pair_if_equal(old, found->old, new, found->new);
    return any;
}

static void pair_neighbours(Side old, Side new, Stretch now)
{
    for (uint32_t line = now.first; line < now.end; line++)
        if (!is_free(new, line - 1))
            pair_if_equal(old, new.lines[line - 1].partner + 1, new, line);
    for (uint32_t line = now.end; line-- > now.first;)
        if (!is_free(new, line + 1))
            pair_if_equal(old, new.lines[line + 1].partner - 1, new, line);
}

/* The next run of unpaired lines, at or after `line`. It is empty if there is none. */
static Stretch next_run(Side side, uint32_t line, uint32_t end)
{
    while (line < end && !is_free(side, line))
        line++;
    Stretch run = {line, line};
    while (run.end < end && is_free(side, run.end))
        run.end++;
    return run;
}

/* The old lines that a run of new ones replaces: the unpaired lines after the partner of the line above the run, or
 * else those before the partner of the line below it. */
static Stretch replaced_by(Side old, Side new, Stretch run)
{
    uint32_t start = new.lines[run.first - 1].partner + 1;
    start = is_free(old, start) ? start : new.lines[run.end].partner;
    Stretch before = {start, start};
    while (is_free(old, before.end))
        before.end++;
    while (is_free(old, before.first - 1))
        before.first--;
    return before;
}

static void pair_within(Side old, Stretch before, Side new, Stretch now, int depth)
{
    bool has_found = pair_unique(old, before, new, now);
    pair_neighbours(old, new, now);
    if ((!has_found && depth > 0) || depth == MAX_DEPTH)
        return;
    for (Stretch run = next_run(new, now.first, now.end); run.first < run.end; run = next_run(new, run.end, now.end))
        pair_within(old, replaced_by(old, new, run), new, run, depth + 1);
}

/* How many lines, from `line` on in the direction of `step`, have kept their order. */
static uint32_t block_length(Side new, uint32_t line, int step)
{
    uint32_t length = 1;
    for (uint32_t next = line + step; next > 0 && next < new.end &&new.lines[next].partner &&new.lines[next].partner ==
                                                      new.lines[next - step].partner + step;
         next += step)
        length++;
    return length;
}

/* One or two lines that were moved past their neighbours, for example into a loop, count as edited. */
static void find_moved(Side old, Side new, uint32_t *edits)
{
    enum { FEW = 2 };
    for (uint32_t line = 1, length; line < new.end; line += length) {
        uint32_t was = new.lines[line].partner;
        length = was ? block_length(new, line, 1) : 1;
        uint32_t above = new.lines[line - 1].partner, below = new.lines[line + length].partner;
        if (!was || length > FEW || !((above && was < above) || (below && was > below)) || (below && above > below))
            continue;
        for (uint32_t i = 0; i < length; i++)
            new.lines[line + i].edit = old.lines[was + i].edit = ++*edits;
    }
}

static void number_edits(Side old, Side new)
{
    uint32_t edits = 0;
    find_moved(old, new, &edits);
    for (Stretch run = next_run(new, 1, new.end); run.first < run.end; run = next_run(new, run.end, new.end)) {
        Stretch before = replaced_by(old, new, run);
        before.end = before.first < before.end && old.lines[before.first].edit ? before.first : before.end;
        edits++;
        for (uint32_t line = run.first; line < run.end; line++)
            new.lines[line].edit = edits;
        for (uint32_t line = before.first; line < before.end; line++)
            old.lines[line].edit = edits;
        if (run.end - run.first == 1 && before.end - before.first == 1) {
            new.lines[run.first].partner = before.first;
            old.lines[before.first].partner = run.first;
        }
    }
}

static Side side_of(Arena *arena, Name marks)
{
    uint32_t end = (uint32_t)line_count(marks) + 1;
    return (Side){marks, NEW(arena, LineFate, (size_t)end + 1), end};
}

TextChange text_change(Name old_marks, Name new_marks)
{
    typedef struct {
        Name marks[2];
        TextChange change;
    } Known;
    static Arena arena;
    static Table answers = {.key_size = 2 * sizeof(Name), .row_size = sizeof(Known)};
    Known *known = table_put(&arena, &answers, (const Name[]){old_marks, new_marks});
    if (known->change.new.items)
        return known->change;
    Side old = side_of(&arena, old_marks), new = side_of(&arena, new_marks);
    new.lines[new.end].partner = old.end;
    pair_within(old, (Stretch){1, old.end}, new, (Stretch){1, new.end}, 0);
    number_edits(old, new);
    return known->change = (TextChange){{old.lines, old.end, 0}, {new.lines, new.end, 0}};
}
