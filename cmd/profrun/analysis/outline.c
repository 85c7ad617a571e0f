#include "analysis/outline.h"

#include "base/files.h"
#include "base/unicode.h"
#include "symbols/demangle.h"

typedef struct {
    Name name, file;
} Key;

static Name outline_name(Name function, Name object)
{
    SCRATCH(arena);
    if (!is_unnamed(function))
        return intern(as_utf8(&arena, stable_name(&arena, function)));
    const char *base = path_base(object), *version = strstr(base, ".so.");
    return intern(as_utf8(
        &arena, format(&arena, "(unnamed in %.*s)", version ? (int)(version - base) + 3 : (int)strlen(base), base)));
}

static Name last_part(Name path)
{
    SCRATCH(arena);
    return intern(as_utf8(&arena, path_base(path)));
}

static uint32_t *add_functions(Arena *arena, Arena *scratch, const Costs *costs, Outline *outline)
{
    Table index = TABLE(Key, Key);
    uint32_t *rows = NEW(scratch, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Function *function = costs_function(costs, i);
        Key key = {outline_name(function->key.name, function->key.object), last_part(function->key.file)};
        rows[i] = table_add(scratch, &index, &key);
        if (rows[i] == outline->functions.count)
            PUSH(arena, outline->functions,
                 (OutlineFunction){key.name, key.file, .self = NEW(arena, Count, costs->events.count)});
        counts_add(outline->functions.items[rows[i]].self, function->self, costs->events.count);
    }
    return rows;
}

static void add_lines(Arena *arena, const Costs *costs, const uint32_t *rows, Outline *outline)
{
    typedef struct {
        Site site;
        Count *self;
    } Sum;
    SCRATCH(scratch);
    Table sums = TABLE(Site, Sum);
    Name path = NULL, file = NULL;
    EACH_ROW (const Line, line, costs->lines) {
        if (line->site.line == 0)
            continue;
        file = line->site.file == path ? file : last_part(line->site.file);
        path = line->site.file;
        Sum *sum = table_put(&scratch, &sums, &(Site){file, 0, rows[line->site.function], line->site.line});
        if (!sum->self) {
            sum->self = NEW(arena, Count, costs->events.count);
            PUSH(arena, outline->functions.items[sum->site.function].lines,
                 (OutlineLine){file, line->site.line, sum->self});
        }
        counts_add(sum->self, line->self, costs->events.count);
    }
}

void outline_costs(Arena *arena, const Costs *costs, Outline *outline)
{
    SCRATCH(scratch);
    outline->events = costs->events;
    memcpy(outline->totals, costs->totals, sizeof outline->totals);
    const uint32_t *rows = add_functions(arena, &scratch, costs, outline);
    if (outline->functions.count == 0)
        return;
    add_lines(arena, costs, rows, outline);
    /* A jump from f to f.part.0 is no new call of f. */
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = call->key.site.function, callee = call->key.callee;
        Count *calls = &outline->functions.items[rows[callee]].calls;
        if (rows[caller] != rows[callee] ||
            costs_function(costs, caller)->key.name == costs_function(costs, callee)->key.name)
            *calls = count_sum(*calls, call->count);
    }
    size_t kept = 0;
    EACH (function, outline->functions) {
        Count any = function->calls;
        for (size_t event = 0; event < costs->events.count; event++)
            any |= function->self[event];
        if (any)
            outline->functions.items[kept++] = *function;
    }
    outline->functions.count = kept;
    outline_sort(outline);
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

void outline_sort(Outline *outline)
{
    SORT(outline->functions, compare_functions);
    EACH (function, outline->functions)
        SORT(function->lines, compare_lines);
}
