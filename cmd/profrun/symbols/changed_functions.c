#include "symbols/changed_functions.h"

#include "base/files.h"
#include "base/table.h"
#include "symbols/debug_info.h"
#include "symbols/frame_index.h"
#include "symbols/line_table.h"

/* A function's declaration may begin this many lines above its first line with code. */
enum { MAX_HEADING_LINES = 10 };

typedef struct {
    Name path;
    bool was_asked;
    LineStretches changed;
} File;

typedef struct {
    Name path, declared_in;
    uint64_t declared_at;
    int64_t first, last;
    Strings names;
} Extent;

typedef struct {
    Arena *arena;
    ChangedLines changes;
    Table files, extents;
} Search;

/* The path of the unit's file `number`, or NULL if that file has not changed. */
static Name changed_file(Search *search, const UnitLines *lines, size_t number)
{
    SCRATCH(scratch);
    const char *full = unit_lines_full_path(&scratch, lines, number);
    if (!full)
        return NULL;
    Name path = intern(path_normal(&scratch, full));
    File *file = table_put(search->arena, &search->files, &path);
    if (!file->was_asked)
        *file = (File){path, true, search->changes.in_file(search->changes.self, search->arena, path)};
    return file->changed.count ? path : NULL;
}

/* The function that the compiler generates to initialise static objects is skipped, since its lines are scattered over
 * the whole file. */
static void add_row(Search *search, Name path, const SourceFrame *frame, int64_t line)
{
    if (!frame || strstr(frame->name, "__static_initialization") || strstr(frame->name, "_GLOBAL__"))
        return;
    Extent *extent =
        table_put(search->arena, &search->extents, &(Extent){path, frame->file, .declared_at = frame->line});
    bool is_declared_here = equal(path_base(frame->file), path_base(path));
    if (is_declared_here && line < frame->line)
        return;
    int64_t first = is_declared_here && line - frame->line <= MAX_HEADING_LINES ? frame->line : line;
    extent->first = extent->names.count ? MIN(extent->first, first) : first;
    extent->last = MAX(extent->last, line);
    strings_add_once(search->arena, &extent->names, frame->name);
}

static void search_unit(Search *search, const UnitLines *lines, FrameIndex *frames)
{
    SCRATCH(scratch);
    Name *changed = NEW(&scratch, Name, lines->files.count);
    for (size_t i = 0; i < lines->files.count; i++)
        changed[i] = changed_file(search, lines, i);
    EACH (sequence, lines->sequences)
        for (const LineRow *row = sequence->rows; row + 1 < sequence->rows + sequence->count; row++)
            if (row->file < lines->files.count && changed[row->file] && row->line && row->address < row[1].address)
                add_row(search, changed[row->file], frame_index_find(frames, row->address), row->line);
}

static void search_object(Search *search, const char *path)
{
    SCRATCH(scratch);
    Error ignored;
    Object *object = object_open(&scratch, path, &ignored);
    if (!object)
        return;
    FrameIndex *frames = frame_index_open(&scratch, object);
    Dwarf_CU *unit = NULL;
    for (Dwarf_Die root; debug_info_next_unit(object_debug_info(object), &unit, &root);)
        search_unit(search, unit_lines(object, &root), frames);
    frame_index_close(frames);
    object_close(object);
}

ChangedFunctions find_changed_functions(Arena *arena, Strings objects, ChangedLines changes)
{
    Search search = {
        arena, changes, TABLE(Name, File), {.key_size = offsetof(Extent, first), .row_size = sizeof(Extent)}};
    ChangedFunctions found = {0};
    EACH (path, objects)
        search_object(&search, *path);
    EACH_ROW (const Extent, extent, search.extents) {
        const File *file = table_get(&search.files, &extent->path);
        bool is_changed = false;
        EACH (stretch, file->changed)
            is_changed |= stretch->first <= extent->last && stretch->end > extent->first;
        if (is_changed && extent->names.count)
            PUSH(arena, found, extent->names);
    }
    return found;
}
