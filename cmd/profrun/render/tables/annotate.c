#include "render/tables/annotate.h"

#include "base/unicode.h"
#include "render/shorten.h"

enum { NUMBER_COLUMNS = 32, MAX_CALLEE_COLUMNS = 140 };

static void add_columns(Grid *grid, const View *view, bool for_people)
{
    if (for_people) {
        grid_column(grid, view->metric->name, COLUMN_NUMBER);
        grid_columns(grid, "%,line", COLUMN_NUMBER);
        grid_column(grid, "source", COLUMN_TEXT);
    } else {
        grid_columns(grid, "region,file", COLUMN_TEXT);
        grid_columns(grid, "cost,percent,line", COLUMN_NUMBER);
        grid_columns(grid, "source,callee", COLUMN_TEXT);
        grid_column(grid, "calls", COLUMN_NUMBER);
    }
}

/* " (12 calls, recursive)", " (inlined)", or "". */
static const char *remarks_on(Arena *arena, const ListedCall *call, bool counts_calls)
{
    Strings remarks = {0};
    if (call->is_inlined || (counts_calls && call->count))
        PUSH(arena, remarks, call->is_inlined ? "inlined" : counted(arena, call->count, "call"));
    if (call->is_recursive)
        PUSH(arena, remarks, "recursive");
    return remarks.count ? format(arena, " (%s)", join(arena, remarks, ", ")) : "";
}

void annotation_add(Annotation *annotation, Grid *grid, const View *view, const char *file, const char *position,
                    const Count *cost, const ListedCall *call, const char *text)
{
    bool for_people = annotation->page.format->is_for_people;
    bool counts_calls = call && costs_known_calls(&view->costs, call->count) != UNKNOWN_CALLS;
    grid = for_people ? grid : &annotation->rows;
    Arena *arena = grid->arena;
    if (grid->columns.count == 0)
        add_columns(grid, view, for_people);
    if (!for_people) {
        grid_text(grid, intern(view->region->name));
        grid_text(grid, file);
    }
    if (cost) {
        grid_bounded_amount(grid, *cost, view->metric->unit, call && call->is_upper_bound);
        grid_percent(grid, percent_of((double)*cost, (double)view_count(view, view->costs.totals)));
    } else {
        grid_text(grid, "");
        grid_text(grid, "");
    }
    position = copy(arena, for_people && call ? "" : position);
    PUSH(arena, grid->cells, (Cell){position, is_digit(*position) && !strchr(position, 'x') ? position : NULL, DIM});
    if (for_people && call)
        text = format(arena, "%*s→ %s%s", (int)strspn(text, " "), "",
                      shortened(arena, printable(arena, call->callee, ""), MAX_CALLEE_COLUMNS),
                      remarks_on(arena, call, counts_calls));
    size_t width = annotation->page.format->is_monospaced ? annotation->page.width : 0;
    text = width > 2 * (size_t)NUMBER_COLUMNS ? display_head(arena, printable(arena, text, ""), width - NUMBER_COLUMNS)
                                              : copy(arena, text);
    PUSH(arena, grid->cells, (Cell){text, NULL, call ? DIM : NULL});
    if (for_people)
        return;
    grid_text(grid, call ? call->callee : "");
    if (call && !call->is_inlined && counts_calls)
        grid_count(grid, call->count);
    else
        grid_text(grid, "");
}

static void annotate_file(Arena *arena, Annotation *annotation, const View *view, const ListedFile *file)
{
    Grid grid = {.arena = arena};
    bool for_people = annotation->page.format->is_for_people;
    LineNumbers numbers = listing_shown_lines(arena, file, for_people ? annotation->context : 0);
    EACH (number, numbers) {
        const ListedLine *line = listing_line(file, *number);
        const char *position = format(arena, "%u", *number), *text = listing_text(arena, file, *number);
        if (for_people && file->found_at && number > numbers.items && *number > number[-1] + 1)
            annotation_add(annotation, &grid, view, file->path, "…", NULL, NULL, "");
        annotation_add(annotation, &grid, view, file->path, position, line && line->self ? &line->self : NULL, NULL,
                       text);
        for (size_t i = 0; line && i < line->calls.count; i++) {
            const ListedCall *call = AT(line->calls, i);
            if (!for_people || call->cost || !event_traits(view->metric->name).is_sparse)
                annotation_add(annotation, &grid, view, file->path, position,
                               for_people && call->is_recursive && !call->cost ? NULL : &call->cost, call, text);
        }
    }
    if (!for_people)
        return;
    page_heading(&annotation->page,
                 format(arena, "%s: %s", file->path, metric_amount(arena, view->metric, file->self)));
    page_grid(&annotation->page, &grid);
    fputc('\n', annotation->page.out);
}

void annotate_source(Arena *arena, Annotation *annotation, const View *view, const bool *chosen)
{
    Arena *lasting = annotation->rows.arena;
    Listing listing = listing_build(arena, view, chosen);
    Strings missing = {0};
    EACH (file, listing) {
        if (!chosen && percent_of((double)MAX(file->self, file->as_own), (double)view_count(view, view->costs.totals)) <
                           annotation->threshold)
            continue;
        listing_read_source(arena, view, annotation->source_maps, file);
        if (file->is_newer)
            strings_add_once(
                lasting, &annotation->warnings,
                format(lasting, "%s is newer than the run, so its lines may not match the costs", file->found_at));
        if (equal(file->path, "???"))
            strings_add_once(lasting, &annotation->warnings,
                             format(lasting, "%s of region '%s' has no line information; build with -g",
                                    metric_amount(arena, view->metric, file->self), view->region->name));
        else if (!file->found_at)
            PUSH(arena, missing, file->path);
        if (file->found_at || chosen || !annotation->page.format->is_for_people)
            annotate_file(arena, annotation, view, file);
    }
    if (missing.count)
        strings_add_once(lasting, &annotation->warnings,
                         format(lasting, "source not found: %s; say where it is with --source-map OLD=NEW",
                                join_some(arena, missing, 5)));
}
