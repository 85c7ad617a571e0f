#include "render/export/html/line_figures.h"

#include <math.h>

#include "render/export/html/own_rows.h"

/* A reader looks for their own lines first. */
static const double LIBRARY_WEIGHT = 0.1;

typedef struct {
    Arena *arena;
    const View *view;
    size_t metrics;
    Table lines;
} Builder;

typedef struct {
    Name name, file;
} FunctionId;

typedef struct {
    FunctionId function;
    const FunctionChange *change;
} ChangeOfFunction;

typedef struct {
    const FunctionChange *function;
    Name file;
    int64_t line;
} LineId;

typedef struct {
    LineId line;
    Change self;
} ChangeOfLine;

static LineFigures *figures_at(Builder *builder, Name file, uint64_t number)
{
    return table_put(builder->arena, &builder->lines, &(LinePlace){file, number});
}

static void add_costs(Builder *builder)
{
    const View *view = builder->view;
    Listing listing = listing_build(builder->arena, view, NULL);
    EACH (file, listing)
        EACH (line, file->lines) {
            LineFigures *figures = figures_at(builder, file->path, line->number);
            double importance = cost_importance(view, line->counts);
            EACH (call, line->calls)
                importance = fmax(importance, cost_importance(view, call->counts) / 10);
            figures->listed = line;
            figures->importance = importance * (file->as_own || !view->own.has_own_code ? 1 : LIBRARY_WEIGHT);
        }
    EACH (line, view->own.lines) {
        LineFigures *figures = figures_at(builder, line->file, line->line);
        figures->own = figures->own ? figures->own : NEW(builder->arena, Count, view->costs.events.count);
        counts_add(figures->own, line->cost, view->costs.events.count);
        figures->importance = fmax(figures->importance, cost_importance(view, figures->own));
    }
}

static void add_delta(const Builder *builder, LineFigures *figures, Count **deltas, size_t metric, Change change,
                      Change largest)
{
    *deltas = *deltas ? *deltas : NEW(builder->arena, Count, builder->metrics);
    (*deltas)[metric] = count_sum((*deltas)[metric], change_delta(change));
    figures->importance = fmax(figures->importance, change_importance(change, largest));
}

static void add_own_deltas(Builder *builder, const OwnLineFinder *finder, const RegionChange *change, size_t metric)
{
    EACH (changed, change->own_lines) {
        OwnLineIndexes indexes = own_lines_of_change(finder, changed);
        if (!indexes.count)
            continue;
        const OwnLine *line = AT(builder->view->own.lines, *AT(indexes, 0));
        LineFigures *figures = figures_at(builder, line->file, line->line);
        add_delta(builder, figures, &figures->own_deltas, metric, changed->cost, change->own_lines.items[0].cost);
    }
}

/* For each function of the costs: its change, if its own cost has one. `lines` gets the changes of their lines. */
static const FunctionChange **index_changes(Arena *arena, const Costs *costs, const FunctionId *ids,
                                            const RegionChange *change, Table *lines)
{
    Table functions = TABLE(FunctionId, ChangeOfFunction);
    EACH (function, change->functions) {
        if (function->self.old != function->self.new && function->status != CHANGE_VANISHED)
            ((ChangeOfFunction *)table_put(arena, &functions, &(FunctionId){function->name, function->file}))->change =
                function;
        EACH (line, function->lines)
            if (!line->is_gone)
                ((ChangeOfLine *)table_put(arena, lines, &(LineId){function, line->file, line->line}))->self =
                    line->self;
    }
    const FunctionChange **changes = NEW(arena, const FunctionChange *, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const ChangeOfFunction *found = table_get(&functions, &ids[i]);
        changes[i] = found ? found->change : NULL;
    }
    return changes;
}

static void add_self_deltas(Builder *builder, const FunctionId *ids, const RegionChange *change, size_t metric)
{
    SCRATCH(arena);
    const Costs *costs = builder->view->relations->costs;
    Table lines = TABLE(LineId, ChangeOfLine), own_files = TABLE(Name, Name);
    const FunctionChange **changes = index_changes(&arena, costs, ids, change, &lines);
    outline_own_files(&arena, &change->old->outline, &own_files);
    outline_own_files(&arena, &change->new->outline, &own_files);
    EACH_ROW (const Line, line, costs->lines) {
        const FunctionChange *function = changes[line->site.function];
        if (!function)
            continue;
        LineFigures *figures = figures_at(builder, line->site.file, line->site.line);
        Name file = outline_file(line->site.file);
        ChangeOfLine *known = table_get(&lines, &(LineId){function, file, line->site.line});
        Change self = {0};
        if (function->status == CHANGE_NEW)
            self.new = metric_count(AT(builder->view->metrics, metric), line->self, costs->events.count);
        else if (known) {
            /* A line has a row for each of its copies and contexts, and its change counts once. */
            self = known->self;
            known->self = (Change){0};
        } else
            figures->is_old_self_unknown |= !function->lines.count || !line->site.line ||
                                            (change->old->outline.has_few_lines && !table_get(&own_files, &file));
        if (self.old != self.new)
            add_delta(builder, figures, &figures->self_deltas, metric, self, change->functions.items[0].self);
    }
}

static void add_deltas(Builder *builder, MetricChanges changes)
{
    SCRATCH(arena);
    const Costs *costs = builder->view->relations->costs;
    OwnLineFinder finder = own_line_finder(&arena, builder->view);
    FunctionId *ids = NEW(&arena, FunctionId, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const FunctionKey *key = &costs_function(costs, i)->key;
        ids[i] = (FunctionId){outline_name(key->name, key->object), outline_file(key->file)};
    }
    for (size_t metric = 0; metric < changes.count; metric++)
        if (changes.items[metric].name) {
            add_self_deltas(builder, ids, &changes.items[metric], metric);
            add_own_deltas(builder, &finder, &changes.items[metric], metric);
        }
}

Table line_figures_of(Arena *arena, const View *view, MetricChanges changes)
{
    Builder builder = {arena, view, changes.count, TABLE(LinePlace, LineFigures)};
    add_costs(&builder);
    if (view->change)
        add_deltas(&builder, changes);
    return builder.lines;
}
