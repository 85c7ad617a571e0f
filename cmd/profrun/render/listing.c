#include "render/listing.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/text_file.h"

enum { MAX_SOURCE_SIZE = 32 << 20, TAB_WIDTH = 4 };

typedef struct {
    Arena *arena;
    Listing listing;
    Table files, lines;
} Builder;

typedef struct {
    Site site;
    uint64_t index;
} KnownLine;

static ListedLine *line_at(Builder *builder, const Site *site, Count self)
{
    uint32_t row = table_add(builder->arena, &builder->files, &site->file);
    if (row == builder->listing.count)
        PUSH(builder->arena, builder->listing, (ListedFile){.path = site->file});
    ListedFile *file = &builder->listing.items[row];
    KnownLine *known = table_put(builder->arena, &builder->lines, &(Site){.file = site->file, .line = site->line});
    if (!known->index) {
        PUSH(builder->arena, file->lines, (ListedLine){.number = site->line});
        known->index = file->lines.count;
    }
    ListedLine *line = &file->lines.items[known->index - 1];
    file->self = count_sum(file->self, self);
    line->self = count_sum(line->self, self);
    return line;
}

static void add_call(Arena *arena, ListedLine *line, ListedCall call)
{
    EACH (known, line->calls)
        if (known->callee == call.callee && known->is_inlined == call.is_inlined) {
            known->count = count_sum(known->count, call.count);
            known->cost = count_sum(known->cost, call.cost);
            known->max_cost = MAX(known->max_cost, call.max_cost);
            known->is_upper_bound |= call.is_upper_bound;
            return;
        }
    PUSH(arena, line->calls, call);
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

Listing listing_build(Arena *arena, const View *view, const bool *chosen)
{
    Builder builder = {arena, .files = TABLE(Name, Name), .lines = TABLE(Site, KnownLine)};
    const Summary *summary = view->relations;
    const Costs *costs = summary->costs;
    const bool *is_shown = chosen ? with_their_copies(arena, summary, chosen) : NULL;
    EACH_ROW (const Line, line, costs->lines)
        if (!is_shown || is_shown[line->site.function])
            line_at(&builder, &line->site, view_count(view, line->self));
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = summary->item_of[call->key.site.function];
        const Item *callee = &summary->items.items[summary->item_of[call->key.callee]];
        bool may_nest = callee == &summary->items.items[caller] || callee->is_upper_bound ||
                        (costs_function(costs, call->key.site.function)->key.recursion &&
                         costs_function(costs, call->key.callee)->key.recursion);
        if (is_shown ? is_shown[call->key.site.function] : !summary->items.items[caller].is_outside)
            add_call(arena, line_at(&builder, &call->key.site, 0),
                     (ListedCall){costs_function(costs, call->key.callee)->key.name, call->count,
                                  view_count(view, call->inclusive), may_nest, view_count(view, callee->inclusive),
                                  is_inlined_copy(&costs_function(costs, call->key.callee)->key)});
    }
    EACH (line, view->own.lines) {
        uint32_t row = table_find(&builder.files, &line->file);
        if (row != NO_ROW && !equal(line->file, "???"))
            AT(builder.listing, row)->as_own += view_count(view, line->cost);
    }
    SORT(builder.listing, compare_files);
    Count total = view_count(view, view->costs.totals);
    EACH (file, builder.listing) {
        SORT(file->lines, compare_lines);
        EACH (line, file->lines) {
            EACH (call, line->calls)
                call->cost = MIN(call->cost, call->is_upper_bound ? call->max_cost : total);
            SORT(line->calls, compare_calls);
        }
    }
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
