#include "render/listing.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/text_file.h"

enum { MAX_SOURCE_SIZE = 32 << 20, TAB_WIDTH = 4 };

typedef struct {
    Arena *arena;
    const View *view;
    Listing listing;
    Table files, lines;
} Builder;

typedef struct {
    Site site;
    uint64_t index;
} KnownLine;

static ListedLine *line_at(Builder *builder, const Site *site)
{
    uint32_t row = table_add(builder->arena, &builder->files, &site->file);
    if (row == builder->listing.count)
        PUSH(builder->arena, builder->listing, (ListedFile){.path = site->file});
    ListedFile *file = &builder->listing.items[row];
    KnownLine *known = table_put(builder->arena, &builder->lines, &(Site){.file = site->file, .line = site->line});
    if (!known->index) {
        PUSH(builder->arena, file->lines,
             (ListedLine){site->line, .counts = NEW(builder->arena, Count, builder->view->costs.events.count)});
        known->index = file->lines.count;
    }
    return &file->lines.items[known->index - 1];
}

static ListedCall *call_at(Builder *builder, ListedLine *line, ListedCall like)
{
    EACH (known, line->calls)
        if (known->item == like.item && known->is_inlined == like.is_inlined)
            return known;
    like.counts = NEW(builder->arena, Count, builder->view->costs.events.count);
    PUSH(builder->arena, line->calls, like);
    return AT(line->calls, line->calls.count - 1);
}

/* The compiler has split the function in two, as into f and f.part.0. */
static bool is_jump_within_function(const Summary *summary, const Call *call)
{
    const FunctionKey *callee = &costs_function(summary->costs, call->key.callee)->key;
    return summary->item_of[call->key.site.function] == summary->item_of[call->key.callee] && !call->count &&
           !callee->recursion && !is_inlined_copy(callee);
}

static void add_call(Builder *builder, const Call *call)
{
    const Summary *summary = builder->view->relations;
    const FunctionKey *callee = &costs_function(summary->costs, call->key.callee)->key;
    uint32_t item = summary->item_of[call->key.callee];
    ListedCall *listed = call_at(builder, line_at(builder, &call->key.site),
                                 (ListedCall){callee->name, .is_inlined = is_inlined_copy(callee), .item = item});
    listed->count = count_sum(listed->count, call->count);
    bool is_nested = summary_call_is_nested(summary, call);
    if (!is_nested)
        counts_add(listed->counts, call->inclusive, summary->costs->events.count);
    listed->is_upper_bound |= summary_calls_may_nest(summary, summary->item_of[call->key.site.function], item);
    listed->is_recursive |= listed->is_upper_bound || is_nested;
}

static int compare_files(const void *a_pointer, const void *b_pointer)
{
    const ListedFile *a = a_pointer, *b = b_pointer;
    if (a->as_own != b->as_own)
        return ORDER(b->as_own, a->as_own);
    return a->self != b->self ? ORDER(b->self, a->self) : strcmp(a->path, b->path);
}

static int compare_lines(const void *a, const void *b)
{
    return ORDER(((const ListedLine *)a)->number, ((const ListedLine *)b)->number);
}

static int compare_calls(const void *a, const void *b)
{
    return ORDER(((const ListedCall *)b)->cost, ((const ListedCall *)a)->cost);
}

/* A flag for each function of the costs: whether it is chosen, or is inlined into one that is. */
static const bool *with_their_copies(Arena *arena, const Summary *summary, const bool *chosen)
{
    const Costs *costs = summary->costs;
    bool *is_shown = NEW(arena, bool, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++)
        is_shown[i] = chosen[summary->item_of[i]];
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        EACH_ROW (const Call, call, costs->calls)
            if (is_shown[call->key.site.function] && !is_shown[call->key.callee] &&
                is_inlined_copy(&costs_function(costs, call->key.callee)->key))
                has_grown = is_shown[call->key.callee] = true;
    }
    return is_shown;
}

/* Calls that nest cost no more than their callee does. */
static void sum_file(const View *view, ListedFile *file)
{
    SORT(file->lines, compare_lines);
    EACH (line, file->lines) {
        line->self = view_count(view, line->counts);
        file->self = count_sum(file->self, line->self);
        EACH (call, line->calls) {
            const Count *max =
                call->is_upper_bound ? AT(view->relations->items, call->item)->inclusive : view->costs.totals;
            for (size_t event = 0; event < view->costs.events.count; event++)
                call->counts[event] = MIN(call->counts[event], max[event]);
            call->cost = view_count(view, call->counts);
        }
        SORT(line->calls, compare_calls);
    }
}

Listing listing_build(Arena *arena, const View *view, const bool *chosen)
{
    Builder builder = {arena, view, .files = TABLE(Name, Name), .lines = TABLE(Site, KnownLine)};
    const Summary *summary = view->relations;
    const Costs *costs = summary->costs;
    const bool *is_shown = chosen ? with_their_copies(arena, summary, chosen) : NULL;
    EACH_ROW (const Line, line, costs->lines)
        if (!is_shown || is_shown[line->site.function])
            counts_add(line_at(&builder, &line->site)->counts, line->self, costs->events.count);
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = call->key.site.function;
        if (is_jump_within_function(summary, call))
            continue;
        if (is_shown ? is_shown[caller] : !summary->items.items[summary->item_of[caller]].is_outside)
            add_call(&builder, call);
    }
    EACH (line, view->own.lines) {
        uint32_t row = table_find(&builder.files, &line->file);
        if (row != NO_ROW && !equal(line->file, "???"))
            AT(builder.listing, row)->as_own += view_count(view, line->cost);
    }
    EACH (file, builder.listing)
        sum_file(view, file);
    SORT(builder.listing, compare_files);
    return builder.listing;
}

static const char *find_source(Arena *arena, const char *path, Strings source_maps)
{
    EACH (map, source_maps) {
        size_t length = strcspn(*map, "=");
        if (strncmp(path, *map, length) != 0 ||
            !(length == 0 || path[length] == '/' || !path[length] || (*map)[length - 1] == '/'))
            continue;
        const char *rest = path + length + strspn(path + length, "/"), *folder = *map + length + 1;
        const char *mapped = !*rest ? folder : *folder ? path_join(arena, folder, rest) : rest;
        if (is_file(mapped))
            return mapped;
    }
    return is_file(path) ? path : NULL;
}

void listing_read_source(Arena *arena, const View *view, Strings source_maps, ListedFile *file)
{
    Error ignored;
    const char *path = find_source(arena, file->path, source_maps);
    Text content;
    if (!path || !read_text(arena, path, MAX_SOURCE_SIZE, &content, &ignored) || strlen(content.data) < content.length)
        return;
    struct stat source, run;
    file->found_at = path;
    file->text = split_lines(arena, content.data);
    if (view->region->path && stat(path, &source) == 0 && stat(view->region->path, &run) == 0)
        file->is_newer = source.st_mtime != run.st_mtime ? source.st_mtime > run.st_mtime
                                                         : source.st_mtim.tv_nsec > run.st_mtim.tv_nsec;
}

LineNumbers listing_shown_lines(Arena *arena, const ListedFile *file, uint32_t context)
{
    LineNumbers numbers = {0};
    uint64_t next = 0;
    EACH (line, file->lines) {
        bool has_text = line->number > 0 && line->number <= file->text.count;
        uint64_t first = has_text ? MAX(line->number, context + 1) - context : line->number;
        uint64_t last = has_text ? MIN((uint64_t)line->number + context, file->text.count) : line->number;
        for (next = MAX(next, first); next <= last; next++)
            PUSH(arena, numbers, (uint32_t)next);
    }
    return numbers;
}

const ListedLine *listing_line(const ListedFile *file, uint32_t number)
{
    return bsearch(&(ListedLine){.number = number}, file->lines.items, file->lines.count, sizeof(ListedLine),
                   compare_lines);
}

const char *listing_text(Arena *arena, const ListedFile *file, uint32_t number)
{
    if (number == 0 || number > file->text.count)
        return number == 0 ? "(no line information)" : "";
    Text text = {.arena = arena};
    for (const char *next = file->text.items[number - 1]; *next; next++)
        if (*next == '\t')
            text_printf(&text, "%*s", (int)(TAB_WIDTH - text.length % TAB_WIDTH), "");
        else
            text_add_char(&text, *next);
    return text_string(&text);
}
