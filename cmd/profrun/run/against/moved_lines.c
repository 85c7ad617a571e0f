#include "run/against/moved_lines.h"

#include "base/files.h"

typedef struct {
    LineStretch old, new;
} Hunk;
typedef VECTOR(Hunk) Hunks;

/* Reads a hunk's range: "12,3", or "12" for one line. git numbers an empty range by the line before it. */
static LineStretch read_stretch(const char *text, char **rest)
{
    int64_t first = strtoll(text, rest, 10), count = **rest == ',' ? strtoll(*rest + 1, rest, 10) : 1;
    first += count == 0;
    return (LineStretch){first, first + count};
}

static Hunks read_hunks(Arena *arena, const char *patch)
{
    Hunks hunks = {0};
    Strings lines = split(arena, patch, '\n');
    EACH (line, lines) {
        char *rest = NULL;
        if (!starts_with(*line, "@@ -"))
            continue;
        LineStretch old = read_stretch(after(*line, "@@ -"), &rest);
        if (starts_with(rest, " +"))
            PUSH(arena, hunks, (Hunk){old, read_stretch(rest + 2, &rest)});
    }
    return hunks;
}

/* The lines of the base that correspond to a line of the work tree. If a hunk kept its length, its lines correspond one
 * to one. */
static LineStretch origin_of(Hunks hunks, int64_t line)
{
    int64_t shift = 0;
    EACH (hunk, hunks) {
        if (line < hunk->new.first)
            break;
        if (line < hunk->new.end && hunk->new.end - hunk->new.first != hunk->old.end - hunk->old.first)
            return hunk->old;
        shift = hunk->old.end - hunk->new.end;
    }
    return (LineStretch){line + shift, line + shift + 1};
}

bool find_lines_in_base(const Repository *repository, LineRange *lines, Error *error)
{
    Arena *arena = repository->arena;
    const char *tail = path_normal(arena, lines->file), *ending = *tail == '/' ? tail : format(arena, "/%s", tail);
    Strings files;
    if (!repository_list(repository, FILES_TRACKED, &files, error))
        return false;
    KEEP_THOSE(files, file, ends_with(path_join(arena, repository->top, *file), ending));
    EACH (file, files) {
        const char *patch, *former = repository_former_path(repository, *file);
        if (!repository_diff(repository, former, *file, &patch, error))
            return false;
        Hunks hunks = read_hunks(arena, patch);
        if (hunks.count && files.count > 1)
            return FAIL_AT(
                error, lines->written.place,
                "'%s' matches several files (%s), so its lines cannot be found in the base; give more of the path",
                lines->file, join_some(arena, files, 5));
        if (files.count == 1 && !equal(former, *file))
            lines->file = former;
        lines->first = origin_of(hunks, lines->first).first;
        lines->last = origin_of(hunks, lines->last).end - 1;
    }
    return true;
}

LineStretches changed_lines_of(const Repository *repository, const char *file)
{
    LineStretches changed = {0};
    Error ignored;
    const char *patch;
    Hunks hunks =
        repository_diff(repository, file, file, &patch, &ignored) ? read_hunks(repository->arena, patch) : (Hunks){0};
    EACH (hunk, hunks)
        PUSH(repository->arena, changed, hunk->new);
    return changed;
}
