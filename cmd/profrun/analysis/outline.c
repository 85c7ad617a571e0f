#include "analysis/outline.h"

#include "base/files.h"
#include "base/privacy.h"
#include "base/unicode.h"
#include "symbols/demangle.h"

typedef struct {
    Name name, file;
} Key;

Name outline_name(Name function, Name object)
{
    SCRATCH(arena);
    if (!is_unnamed(function))
        return intern(without_home(&arena, as_utf8(&arena, stable_name(&arena, function))));
    const char *base = path_base(object), *version = strstr(base, ".so.");
    return intern(as_utf8(
        &arena, format(&arena, "(unnamed in %.*s)", version ? (int)(version - base) + 3 : (int)strlen(base), base)));
}

Name outline_file(Name path)
{
    SCRATCH(arena);
    return intern(as_utf8(&arena, path_base(path)));
}

Name own_outline_name(const OwnLine *line)
{
    return outline_name(line->function, "a library");
}

static Key key_of(const FunctionKey *function, Grouping grouping)
{
    if (grouping == BY_FUNCTION)
        return (Key){outline_name(function->name, function->object), outline_file(function->file)};
    Name name = outline_file(grouping == BY_FILE ? function->file : function->object);
    return (Key){name, name};
}

/* Collects functions and their lines, each once. */
typedef struct {
    Arena *arena;
    Arena scratch;
    size_t events;
    OutlineFunctions functions;
    Table index, lines;
    Name path, file; /* the last path that was shortened, and its base name */
    Name object;     /* the object that `is_of_library` was last computed for */
    bool is_of_library;
} Collection;

typedef struct {
    Site site;
    size_t number; /* among its function's lines, from 1 */
} KnownLine;

static Collection collection_for(Arena *arena, const Costs *costs)
{
    return (Collection){arena, .events = costs->events.count, .index = TABLE(Key, Key),
                        .lines = TABLE(Site, KnownLine)};
}

static uint32_t add_function(Collection *collection, Key key, const Count *cost)
{
    uint32_t row = table_add(&collection->scratch, &collection->index, &key);
    if (row == collection->functions.count)
        PUSH(collection->arena, collection->functions,
             (OutlineFunction){key.name, key.file, .self = NEW(collection->arena, Count, collection->events)});
    counts_add(AT(collection->functions, row)->self, cost, collection->events);
    return row;
}

/* `object` is NULL for an own line. */
static OutlineLine *add_line(Collection *collection, uint32_t row, Name path, Name object, uint32_t number,
                             const Count *cost)
{
    if (path != collection->path || object != collection->object)
        collection->is_of_library = object && is_of_library(path, object);
    collection->object = object;
    collection->file = path == collection->path ? collection->file : outline_file(path);
    collection->path = path;
    OutlineFunction *function = AT(collection->functions, row);
    KnownLine *known =
        table_put(&collection->scratch, &collection->lines, &(Site){collection->file, 0, row, number, NULL});
    if (!known->number) {
        PUSH(collection->arena, function->lines,
             (OutlineLine){collection->file, number, .self = NEW(collection->arena, Count, collection->events),
                           .path = collection->is_of_library ? NULL : path});
        known->number = function->lines.count;
    }
    OutlineLine *line = AT(function->lines, known->number - 1);
    line->path = line->path && line->path != path ? intern("???") : line->path;
    counts_add(line->self, cost, collection->events);
    return line;
}

static OutlineFunctions finish(Collection *collection)
{
    OutlineFunctions functions = collection->functions;
    KEEP_THOSE(functions, function,
               function->calls || function->has_copies || counts_any(function->self, collection->events) ||
                   (function->lines.count && function->lines.items[0].inclusive));
    outline_sort(functions);
    arena_release(&collection->scratch);
    return functions;
}

/* Clones and namesakes have become one row, so the summary must take them for one function. */
static void make_inclusive(Collection *collection, const Costs *costs, const uint32_t *rows, Grouping grouping)
{
    Costs merged = {.skips_lines = true, .marks_recursion = costs->marks_recursion && grouping == BY_FUNCTION};
    costs_init(&merged, &costs->events);
    uint32_t *renumbered = NEW(&collection->scratch, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Function *function = costs_function(costs, i);
        const OutlineFunction *row = AT(collection->functions, rows[i]);
        renumbered[i] =
            costs_add_function(&merged, &(FunctionKey){row->name, row->file, .recursion = function->key.recursion});
        costs_add_self(&merged, &(Site){.function = renumbered[i]}, function->self);
    }
    EACH_ROW (const Call, call, costs->calls)
        costs_add_call(
            &merged,
            &(CallKey){.site.function = renumbered[call->key.site.function], .callee = renumbered[call->key.callee]},
            call->count, call->inclusive);
    Summary summary = summarise(collection->arena, &merged, BY_FUNCTION);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Item *item = AT(summary.items, summary.item_of[renumbered[i]]);
        AT(collection->functions, rows[i])->self = item->is_outside ? item->self : item->inclusive;
    }
    costs_release(&merged);
}

OutlineFunctions outline_functions(Arena *arena, const Costs *costs, Grouping grouping, bool is_inclusive)
{
    Collection collection = collection_for(arena, costs);
    uint32_t *rows = NEW(&collection.scratch, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Function *function = costs_function(costs, i);
        rows[i] = add_function(&collection, key_of(&function->key, grouping), function->self);
        AT(collection.functions, rows[i])->has_copies |= is_inlined_copy(&function->key);
    }
    EACH_ROW (const Line, line, costs->lines)
        if (line->site.line && !is_inclusive && grouping != BY_OBJECT)
            add_line(&collection, rows[line->site.function], line->site.file,
                     costs_function(costs, line->site.function)->key.object, line->site.line, line->self);
    /* A jump from f to f.part.0 is no new call of f. */
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = call->key.site.function, callee = call->key.callee;
        Count *calls = &AT(collection.functions, rows[callee])->calls;
        if (rows[caller] != rows[callee] || (grouping == BY_FUNCTION && costs_function(costs, caller)->key.name ==
                                                                            costs_function(costs, callee)->key.name))
            *calls = count_sum(*calls, call->count);
    }
    if (is_inclusive)
        make_inclusive(&collection, costs, rows, grouping);
    return finish(&collection);
}

OutlineFunctions outline_own_functions(Arena *arena, const Costs *costs, OwnOptions options)
{
    Collection collection = collection_for(arena, costs);
    options.wants_inclusive = true;
    OwnLines own = own_lines_of(arena, costs, options);
    EACH (line, own.lines) {
        Key key = {own_outline_name(line), outline_file(line->function_file)};
        uint32_t row = add_function(&collection, key, line->cost);
        size_t known = AT(collection.functions, row)->lines.count;
        OutlineLine *sum = add_line(&collection, row, line->file, NULL, (uint32_t)line->line, line->cost);
        sum->inclusive = sum->inclusive ? sum->inclusive : NEW(arena, Count, costs->events.count);
        counts_add(sum->inclusive, line->inclusive, costs->events.count);
        sum->led_to = AT(collection.functions, row)->lines.count > known ? line->led_to : (LedTo){.is_partial = true};
    }
    OutlineFunctions functions = finish(&collection);
    return own.has_own_code ? functions : (OutlineFunctions){0};
}

void outline_own_files(Arena *arena, const Outline *outline, Table *files)
{
    EACH (function, outline->own_functions)
        EACH (line, function->lines)
            table_add(arena, files, &line->file);
}

void outline_find_texts(OutlineFunctions functions, const Table *texts)
{
    SCRATCH(arena);
    const OutlineLine *last = NULL;
    EACH (function, functions)
        EACH (line, function->lines) {
            line->text = last && last->path == line->path ? last->text
                         : line->path ? table_get(texts, &(Name){intern(as_utf8(&arena, line->path))})
                                      : &library_text;
            last = line;
        }
}

const SourceText *outline_text(const OutlineLine *lines, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (lines[i].text != lines->text &&
            !(lines[i].text && lines->text && lines->text->marks && lines[i].text->marks == lines->text->marks))
            return NULL;
    return lines->text;
}

static int compare_functions(const void *a_pointer, const void *b_pointer)
{
    const OutlineFunction *a = a_pointer, *b = b_pointer;
    return a->name != b->name ? strcmp(a->name, b->name) : strcmp(a->file, b->file);
}

static int compare_lines(const void *a_pointer, const void *b_pointer)
{
    const OutlineLine *a = a_pointer, *b = b_pointer;
    return a->file != b->file ? strcmp(a->file, b->file) : ORDER(a->line, b->line);
}

void outline_sort(OutlineFunctions functions)
{
    SORT(functions, compare_functions);
    EACH (function, functions)
        SORT(function->lines, compare_lines);
}
