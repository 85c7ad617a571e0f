#include "render/export/html.h"

#include "base/files.h"
#include "base/json.h"
#include "base/unicode.h"
#include "render/escape.h"
#include "render/listing.h"

/* Shared among the regions, these keep the page small and quick. */
enum {
    MAX_FUNCTIONS = 6000,
    MAX_FRAMES = 40000,
    SOURCE_BYTES = 1500000,
    MAX_SOURCE_LINE_LENGTH = 300,
    MAX_NAME_LENGTH = 400,
    CONTEXT = 3
};

#define ASSET(name, file) \
    extern const char name[]; /* NOLINT(bugprone-macro-parentheses) */ \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"share/report/" file "\"\n.byte 0\n.popsection")
ASSET(report_markup, "report.html");
ASSET(report_style, "report.css");
ASSET(report_flame, "flame.js");
ASSET(report_script, "report.js");

typedef struct {
    Arena arena;
    const Export *export;
    Table names;
    size_t source_budget;
} PageData;

static json_int_t name_number(PageData *page, Name name)
{
    return table_add(&page->arena, &page->names, &name);
}

static json_t *counts_array(const Count *counts, size_t events)
{
    json_t *array = json_array();
    for (size_t i = 0; i < events; i++)
        json_array_append_new(array, json_integer(counts[i]));
    return array;
}

static uint32_t *first_lines(Arena *arena, const View *view)
{
    uint32_t *lines = NEW(arena, uint32_t, view->summary.items.count);
    EACH_ROW (const Line, line, view->costs.lines) {
        uint32_t item = view->summary.item_of[line->site.function];
        if (line->site.line && line->site.file == view->summary.items.items[item].file &&
            (!lines[item] || line->site.line < lines[item]))
            lines[item] = line->site.line;
    }
    return lines;
}

/* A function is [name, file, object, line, calls, self, inclusive, outside], and a call [caller, callee, count,
 * inclusive]. */
static void add_functions(PageData *page, const View *view, json_t *region)
{
    SCRATCH(arena);
    const Summary *summary = &view->summary;
    size_t events = view->costs.events.count, max = MAX(MAX_FUNCTIONS / page->export->views.count, 100);
    double *values = NEW(&arena, double, summary->items.count);
    uint32_t *numbers = NEW(&arena, uint32_t, summary->items.count), *lines = first_lines(&arena, view);
    for (size_t i = 0; i < summary->items.count; i++)
        values[i] = (double)view_count(view, summary->items.items[i].inclusive);
    Ranking ranking = summary_ranked(&arena, summary, values);
    json_object_set_new(region, "omitted", json_integer((json_int_t)(ranking.count - MIN(ranking.count, max))));
    ranking.count = MIN(ranking.count, max);
    EACH (item, summary->items)
        if (item->is_outside && ranking.count < 2 * max)
            PUSH(&arena, ranking, item);
    json_t *functions = json_array(), *calls = json_array();
    EACH (row, ranking) {
        const Item *item = *row;
        numbers[item - summary->items.items] = (uint32_t)json_array_size(functions) + 1;
        json_array_append_new(functions, json_pack("[I, I, I, I, I, o, o, i]", name_number(page, item->name),
                                                   name_number(page, item->file), name_number(page, item->object),
                                                   (json_int_t)lines[item - summary->items.items],
                                                   (json_int_t)item->calls, counts_array(item->self, events),
                                                   counts_array(item->inclusive, events), (int)item->is_outside));
    }
    EACH (edge, summary->edges)
        if (numbers[edge->caller] && numbers[edge->callee])
            json_array_append_new(calls, json_pack("[i, i, I, o]", (int)numbers[edge->caller] - 1,
                                                   (int)numbers[edge->callee] - 1, (json_int_t)edge->count,
                                                   counts_array(edge->inclusive, events)));
    json_object_update_new(region, json_pack("{s:o, s:o}", "functions", functions, "edges", calls));
}

static Count smallest_shown(const Stacks *stacks, size_t max)
{
    for (Count smallest = 1;; smallest = count_sum(smallest, smallest)) {
        size_t shown = 0;
        EACH (frame, stacks->frames)
            shown += frame->total >= smallest;
        if (shown <= max || smallest == INT64_MAX)
            return smallest;
    }
}

/* Frames are [name, depth, total, change], parents first. */
static void add_frames(PageData *page, const View *view, json_t *region)
{
    SCRATCH(arena);
    Stacks stacks = stacks_build(&arena, &view->summary, view->metric);
    const Frame *frames = stacks.frames.items;
    const double *changes = view_frame_changes(&arena, view, &stacks);
    Count smallest = smallest_shown(&stacks, MAX(MAX_FRAMES / page->export->views.count, 500));
    json_t *list =
        json_pack("[[I, i, I, i]]", name_number(page, intern(view->region->name)), 0, (json_int_t)frames[0].total, 0);
    for (uint32_t index = 0; (index = stacks_next(&stacks, index, frames[index].total >= smallest));)
        if (frames[index].total >= smallest)
            json_array_append_new(list, json_pack("[I, i, I, f]", name_number(page, frames[index].name),
                                                  (int)frames[index].depth, (json_int_t)frames[index].total,
                                                  changes ? changes[index] : 0));
    json_object_update_new(
        region, json_pack("{s:o, s:s*}", "frames", list, "inferred", stacks.is_inferred ? inferred_stacks_note : NULL));
}

/* A line is [number, text, self, [[callee, count, cost]...]]. */
static json_t *source_lines(Arena *arena, PageData *page, const ListedFile *file)
{
    json_t *lines = json_array();
    LineNumbers numbers = listing_shown_lines(arena, file, CONTEXT);
    EACH (number, numbers) {
        const ListedLine *line = listing_line(file, *number);
        const char *text = listing_text(arena, file, *number);
        size_t length = MIN(strlen(text), MAX_SOURCE_LINE_LENGTH),
               size = length + 24 * (1 + (line ? line->calls.count : 0));
        if (size > page->source_budget)
            break;
        page->source_budget -= size;
        json_t *calls = json_array();
        for (size_t i = 0; line && i < line->calls.count; i++)
            json_array_append_new(calls, json_pack("[I, I, I]", name_number(page, line->calls.items[i].callee),
                                                   (json_int_t)line->calls.items[i].count,
                                                   (json_int_t)line->calls.items[i].cost));
        json_array_append_new(lines,
                              json_pack("[I, o, I, o]", (json_int_t)*number, json_text(copy_bytes(arena, text, length)),
                                        (json_int_t)(line ? line->self : 0), calls));
    }
    return lines;
}

static json_t *sources_of(PageData *page, const View *view)
{
    SCRATCH(arena);
    Listing listing = listing_build(&arena, view, NULL);
    json_t *sources = json_array();
    page->source_budget = SOURCE_BYTES / page->export->views.count;
    EACH (file, listing) {
        SCRATCH(scratch);
        if (page->source_budget > MAX_SOURCE_LINE_LENGTH)
            listing_read_source(&scratch, view, page->export->source_maps, file);
        if (file->found_at)
            json_array_append_new(sources, json_pack("{s:I, s:b, s:o}", "file", name_number(page, file->path), "newer",
                                                     file->is_newer, "lines", source_lines(&scratch, page, file)));
    }
    return sources;
}

static json_t *changes_of(PageData *page, const RegionChange *change)
{
    json_t *functions = json_array();
    EACH (function, change->functions)
        if (json_array_size(functions) < MAX_FUNCTIONS / page->export->views.count)
            json_array_append_new(functions, json_pack("[I, I, I]", name_number(page, function->name),
                                                       (json_int_t)function->self.old, (json_int_t)function->self.new));
    return json_pack("{s:I, s:I, s:o}", "old", (json_int_t)change->total.old, "new", (json_int_t)change->total.new,
                     "functions", functions);
}

static json_t *region_of(PageData *page, const View *view)
{
    Arena *arena = &page->arena;
    size_t events = view->costs.events.count;
    json_t *metrics = json_array();
    EACH (metric, view->metrics)
        if (!metric->is_rate)
            json_array_append_new(metrics, json_pack("{s:o, s:o}", "name", json_text(metric->name), "weights",
                                                     counts_array(metric->weights, events)));
    Strings notes = region_caveats(arena, view->region);
    for (size_t i = 0; view->change && i < view->change->notes.count; i++)
        PUSH(arena, notes, view->change->notes.items[i]);
    json_t *region =
        json_pack("{s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:o*}", "name", json_text(view->region->name), "calls",
                  (json_int_t)view->region->calls, "totals", counts_array(view->costs.totals, events), "metrics",
                  metrics, "metric", json_text(view->metric->name), "notes", json_texts(notes), "sources",
                  sources_of(page, view), "change", view->change ? changes_of(page, view->change) : NULL);
    add_functions(page, view, region);
    add_frames(page, view, region);
    return region;
}

static char *data_of(const Export *export, const char *title)
{
    PageData page = {.export = export, .names = TABLE(Name, Name)};
    const Record *record = &export->run->record;
    json_t *regions = json_array(), *names = json_array(), *warnings = json_texts(export->notes);
    EACH (view, export->views)
        json_array_append_new(regions, region_of(&page, view));
    EACH_ROW (const Name, name, page.names)
        json_array_append_new(
            names, json_text(strlen(*name) > MAX_NAME_LENGTH
                                 ? format(&page.arena, "%s…", display_head(&page.arena, *name, MAX_NAME_LENGTH))
                                 : *name));
    EACH (warning, record->warnings)
        json_array_append_new(warnings, json_text(*warning));
    const char *command = shell_words(&page.arena, record->command);
    json_t *data = json_pack("{s:o, s:o, s:o, s:o, s:o}", "title", json_text(title), "command", json_text(command),
                             "warnings", warnings, "names", names, "regions", regions);
    char *text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(3));
    json_decref(data);
    arena_release(&page.arena);
    return text;
}

static void write_html(const Export *export)
{
    SCRATCH(arena);
    const char *title = export->run->record.profile ? export->run->record.profile : path_base(export->run->path);
    char *data = data_of(export, title);
    /* With no "<" in it, no name can end the element that holds the data. */
    const char *const slots[][2] = {{"{{title}}", escape_xml(&arena, title)},
                                    {"/*{{style}}*/", report_style},
                                    {"{{data}}", replaced(&arena, data ? data : "{}", "<", "\\u003c")},
                                    {"/*{{flame}}*/", report_flame},
                                    {"/*{{script}}*/", report_script}};
    free(data);
    const char *rest = report_markup;
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        const char *slot = strstr(rest, slots[i][0]);
        fwrite(rest, 1, (size_t)(slot - rest), export->out);
        fputs(slots[i][1], export->out);
        rest = slot + strlen(slots[i][0]);
    }
    fputs(rest, export->out);
}

const ExportFormat html_export = {"html", .keep = KEEP_LINES | KEEP_STACKS, .shows_caveats = true,
                                  .shows_changes = true, .write = write_html};
