#include "analysis/line_pairs.h"

#include "analysis/text_change.h"

/* A function's lines in one file. */
typedef struct {
    const OutlineLine *items;
    size_t count;
} FileLines;

static FileLines lines_in(const OutlineFunction *function, Name file)
{
    FileLines lines = {0};
    for (size_t i = 0; function && i < function->lines.count; i++)
        if (function->lines.items[i].file == file && lines.count++ == 0)
            lines.items = &function->lines.items[i];
    return lines;
}

/* How many trailing components two paths have in common. */
static size_t common_ending(const char *a, const char *b)
{
    size_t parts = 0;
    for (size_t i = strlen(a), k = strlen(b); i && k && a[i - 1] == b[k - 1]; i--, k--)
        parts += (i == 1 || a[i - 2] == '/') && (k == 1 || b[k - 2] == '/');
    return parts;
}

const SourceText *find_counterpart(const Table *texts, const SourceText *text)
{
    const SourceText *best = NULL;
    size_t longest = 0;
    if (!texts || !text || !text->path)
        return NULL;
    EACH_ROW (const SourceText, other, *texts) {
        size_t length = common_ending(other->path, text->path);
        if (!length || length < longest)
            continue;
        best = length > longest ? other : NULL;
        longest = length;
    }
    return best;
}

/* How the lines of a file have moved. With no `change`, all by `distance`. */
typedef struct {
    TextChange change;
    int64_t distance;
} Movement;

static bool has_own_cost(const OutlineLine *line)
{
    return line->line && line->self[0];
}

static bool find_distance(FileLines old, FileLines new, int64_t *distance)
{
    size_t next = 0, pairs = 0;
    EACH (line, new) {
        while (next < old.count && !has_own_cost(&old.items[next]))
            next++;
        if (!has_own_cost(line))
            continue;
        if (next == old.count || (pairs++ && line->line - old.items[next].line != *distance))
            return false;
        *distance = line->line - old.items[next++].line;
    }
    while (next < old.count && !has_own_cost(&old.items[next]))
        next++;
    return next == old.count;
}

static bool find_movement(const Pairing *pairing, FileLines old, FileLines new, Movement *movement)
{
    const SourceText *now = new.count ? outline_text(new.items, new.count) : NULL,
                     *before =
                         old.count ? outline_text(old.items, old.count) : find_counterpart(pairing->old_texts, now);
    *movement = (Movement){0};
    if (before && now && before == &library_text && now == &library_text && !pairing->has_other_libraries)
        return true;
    if (before && now && before->build && before->build == now->build)
        return true;
    if (before && now && before->marks && now->marks) {
        movement->change = before->marks == now->marks ? (TextChange){0} : text_change(before->marks, now->marks);
        return true;
    }
    return !old.count || !new.count || find_distance(old, new, &movement->distance);
}

static int compare_with_number(const void *number, const void *line)
{
    return ORDER(*(const int64_t *)number, ((const OutlineLine *)line)->line);
}

static void pair_in_file(Arena *arena, const Pairing *pairing, FileLines old, FileLines new, LinePairs *result)
{
    Movement movement;
    if (!find_movement(pairing, old, new, &movement)) {
        result->is_partial = true;
        return;
    }
    const TextChange *change = &movement.change;
    bool *is_paired = NEW(arena, bool, old.count);
    EACH (line, new) {
        LineFate fate = (size_t)line->line < change->new.count ? change->new.items[line->line] : (LineFate){0};
        int64_t was = change->new.count ? fate.partner : line->line ? line->line - movement.distance : 0;
        const OutlineLine *partner = old.count && (was || !line->line)
                                         ? bsearch(&was, old.items, old.count, sizeof *old.items, compare_with_number)
                                         : NULL;
        if (partner)
            is_paired[partner - old.items] = true;
        PUSH(arena, result->pairs, (LinePair){partner, line, fate.edit});
    }
    EACH (line, old)
        if (!is_paired[line - old.items])
            PUSH(arena, result->pairs,
                 (LinePair){line, NULL,
                            (size_t)line->line < change->old.count ? change->old.items[line->line].edit : 0});
}

static bool begins_file(const Pairing *pairing, const OutlineFunction *function, size_t index)
{
    const OutlineLine *line = &function->lines.items[index];
    return (index == 0 || line->file != line[-1].file) && (!pairing->files || table_get(pairing->files, &line->file));
}

LinePairs pair_lines(Arena *arena, const Pairing *pairing, const OutlineFunction *old, const OutlineFunction *new)
{
    LinePairs result = {0};
    /* The function has moved to another file, or its file has another name. */
    bool has_moved = old && new && !lines_in(old, new->file).count && !lines_in(new, old->file).count;
    for (size_t i = 0; new &&i < new->lines.count; i++) {
        Name file = new->lines.items[i].file;
        if (begins_file(pairing, new, i))
            pair_in_file(arena, pairing, lines_in(old, has_moved && file == new->file ? old->file : file),
                         lines_in(new, file), &result);
    }
    for (size_t i = 0; old && i < old->lines.count; i++) {
        Name file = old->lines.items[i].file;
        if (begins_file(pairing, old, i) && !lines_in(new, has_moved && file == old->file ? new->file : file).count)
            pair_in_file(arena, pairing, lines_in(old, file), (FileLines){0}, &result);
    }
    return result;
}
