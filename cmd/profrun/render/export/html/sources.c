#include "render/export/html/sources.h"

#include "base/unicode.h"
#include "render/export/html/line_owners.h"

enum { SOURCE_BYTES = 1500000, MAX_LINE_WIDTH = 300, CONTEXT = 3, ROW_BYTES = 16, COUNT_BYTES = 5 };

typedef struct {
    Name path;
    ListedFile listed;
    json_t *text; /* NULL if it was not found */
} File;

typedef struct {
    RegionSource *region;
    LinePlace place;
} Candidate;

typedef struct {
    Arena arena;
    PageData *page;
    Table files;
    int64_t budget;
} Chooser;

static File *file_at(Chooser *chooser, const View *view, Name path)
{
    File *file = table_put(&chooser->arena, &chooser->files, &path);
    if (!file->listed.path) {
        file->listed.path = path;
        listing_read_source(&chooser->arena, view, chooser->page->export->source_maps, &file->listed);
        file->text = file->listed.found_at ? json_object() : NULL;
    }
    return file;
}

static void add_text(Chooser *chooser, File *file, uint64_t number)
{
    SCRATCH(arena);
    const char *key = format(&arena, "%llu", (unsigned long long)number);
    if (json_object_get(file->text, key))
        return;
    const char *text = printable(&arena, listing_text(&arena, &file->listed, (uint32_t)number), "");
    if (display_width(text) > MAX_LINE_WIDTH)
        text = format(&arena, "%s…", display_head(&arena, text, MAX_LINE_WIDTH));
    json_object_set_new(file->text, key, json_string(text));
    chooser->budget -= (int64_t)(strlen(text) + ROW_BYTES);
}

static void show_with_context(Chooser *chooser, Candidate candidate)
{
    RegionSource *region = candidate.region;
    File *file = file_at(chooser, region->view, candidate.place.file);
    uint64_t number = candidate.place.number, length = file->listed.text.count;
    uint64_t context = number > 0 && number <= length ? CONTEXT : 0;
    uint64_t first = context ? MAX(number, context + 1) - context : number,
             last = context ? MIN(number + context, length) : number;
    for (uint64_t next = first; next <= last; next++) {
        LineFigures *line = table_put(&chooser->page->arena, &region->lines, &(LinePlace){file->path, next});
        if (line->is_shown)
            continue;
        line->is_shown = true;
        size_t costs = line->listed ? 3 + line->listed->calls.count : 0;
        chooser->budget -=
            (int64_t)(ROW_BYTES / 2 + costs * (ROW_BYTES / 2 + COUNT_BYTES * region->view->costs.events.count));
        add_text(chooser, file, next);
    }
}

static void choose_lines(Chooser *chooser, RegionSources regions)
{
    SCRATCH(arena);
    VECTOR(Candidate) candidates = {0};
    VECTOR(double) importance = {0};
    EACH (region, regions)
        EACH_ROW (const LineFigures, line, region->lines)
            if (file_at(chooser, region->view, line->place.file)->text) {
                PUSH(&arena, candidates, (Candidate){region, line->place});
                PUSH(&arena, importance, line->importance);
            }
    Selection ranked = choose_most_important(&arena, importance.items, importance.count, importance.count);
    EACH (index, ranked.chosen)
        if (chooser->budget > 0)
            show_with_context(chooser, *AT(candidates, *index));
}

static json_t *counts_or_none(const Count *counts, size_t count)
{
    return page_counts(counts, counts ? count : 0);
}

typedef struct {
    LineOwners functions, real_functions;
} Owners;

static json_t *line_row(PageData *page, const RegionSource *region, const Owners *owners, const LineFigures *line)
{
    size_t events = region->view->costs.events.count, metrics = additive_metric_count(region->view);
    if (!line->listed && !line->own)
        return json_pack("[I]", (json_int_t)line->place.number);
    json_t *calls = json_array();
    for (size_t i = 0; line->listed && i < line->listed->calls.count; i++) {
        const ListedCall *call = AT(line->listed->calls, i);
        json_array_append_new(
            calls, json_pack("[I, I, I, o, i, i]", (json_int_t)region->functions.number_of[call->item],
                             page_name(page, call->callee), (json_int_t)(call->is_inlined ? -1 : call->count),
                             page_counts(call->counts, events), (int)call->is_upper_bound, (int)call->is_recursive));
    }
    return json_pack(
        "[I, o, o, o, o, o, o, o]", (json_int_t)line->place.number,
        counts_or_none(line->listed ? line->listed->counts : NULL, events), counts_or_none(line->own, events), calls,
        line->is_old_self_unknown ? json_null() : counts_or_none(line->self_deltas, metrics),
        counts_or_none(line->own_deltas, metrics), page_line_owners(&owners->functions, line->place, region->functions),
        page_line_owners(&owners->real_functions, line->place, region->real_functions));
}

static int compare_lines(const void *a_pointer, const void *b_pointer)
{
    const LineFigures *a = a_pointer, *b = b_pointer;
    return a->place.file != b->place.file ? strcmp(a->place.file, b->place.file)
                                          : ORDER(a->place.number, b->place.number);
}

/* `first` to `end` are the lines of one file. */
static json_t *source_of(PageData *page, const RegionSource *region, const Owners *owners, const LineFigures *first,
                         const LineFigures *end)
{
    size_t events = region->view->costs.events.count;
    Count omitted_cost[MAX_EVENTS] = {0};
    json_int_t omitted = 0;
    json_t *lines = json_array();
    for (const LineFigures *line = first; line < end; line++) {
        if (line->is_shown)
            json_array_append_new(lines, line_row(page, region, owners, line));
        else if (line->listed)
            counts_add(omitted_cost, line->listed->counts, events);
        omitted += !line->is_shown;
    }
    return json_pack("{s:I, s:o, s:I, s:o}", "file", page_name(page, first->place.file), "lines", lines, "omitted",
                     omitted, "omittedCost", page_counts(omitted_cost, events));
}

static json_t *sources_of(Chooser *chooser, const RegionSource *region)
{
    SCRATCH(arena);
    VECTOR(LineFigures) lines = {0};
    EACH_ROW (const LineFigures, line, region->lines)
        if (file_at(chooser, region->view, line->place.file)->text)
            PUSH(&arena, lines, *line);
    SORT(lines, compare_lines);
    const View *view = region->view;
    Owners owners = {.functions = line_owners(&arena, view, view->relations, &region->lines)};
    if (region->real_functions.number_of)
        owners.real_functions = line_owners(&arena, view, &view->summary, &region->lines);
    json_t *sources = json_array();
    const LineFigures *first = lines.items;
    EACH (line, lines)
        if (line + 1 == lines.items + lines.count || line[1].place.file != line->place.file) {
            json_array_append_new(sources, source_of(chooser->page, region, &owners, first, line + 1));
            first = line + 1;
        }
    return sources;
}

json_t *page_sources(PageData *page, RegionSources regions)
{
    Chooser chooser = {.page = page, .files = TABLE(Name, File), .budget = SOURCE_BYTES};
    choose_lines(&chooser, regions);
    EACH (region, regions)
        json_object_set_new(region->json, "sources", sources_of(&chooser, region));
    json_t *files = json_array();
    EACH_ROW (const File, file, chooser.files)
        if (file->text)
            json_array_append_new(
                files, json_pack("[I, i, o]", page_name(page, file->path), (int)file->listed.is_newer, file->text));
    arena_release(&chooser.arena);
    return files;
}
