#include "render/export/svg.h"

#include <math.h>

#include "base/unicode.h"
#include "render/escape.h"
#include "render/shorten.h"
#include "render/view_changes.h"

enum { WIDTH = 1200, MARGIN = 10, ROW = 18, HEADING = 52, FOOT = 14 };
static const double NARROWEST = 0.1, LETTER_WIDTH = 7.3;

typedef struct {
    const View *view;
    Stacks stacks;
    const Change *changes;
    double scale, largest_change;
    uint32_t depth;
} FlameGraph;

static const char *color_of(Arena *arena, const FlameGraph *graph, uint32_t index)
{
    if (graph->changes) {
        double change = (double)change_delta(graph->changes[index]) / graph->largest_change;
        int pale = change == 0 ? 228 : (int)(205 - 125 * sqrt(fabs(change)));
        return format(arena, "rgb(%d,%d,%d)", change > 0 ? 245 : pale, pale, change < 0 ? 245 : pale);
    }
    Name name = graph->stacks.frames.items[index].name;
    unsigned hash = (unsigned)hash_bytes(name, strlen(name));
    if (graph->stacks.frames.items[index].is_inlined)
        return format(arena, "rgb(%u,%u,%u)", 130 + hash % 50, 205 + (hash >> 8) % 30, 195 + (hash >> 16) % 30);
    return format(arena, "rgb(%u,%u,%u)", 235 + hash % 20, 130 + (hash >> 8) % 90, 60 + (hash >> 16) % 50);
}

static const char *change_text(Arena *arena, const FlameGraph *graph, uint32_t index)
{
    Change change = graph->changes ? graph->changes[index] : (Change){0};
    Unit unit = graph->view->metric->unit;
    if (change.old == change.new)
        return "";
    return format(arena, "; %s %s → %s, %s", graph->view->before || !index ? "this path" : "its own cost",
                  amount_text(arena, change.old, unit), amount_text(arena, change.new, unit),
                  change_percent(arena, change));
}

static void draw_frame(FILE *out, const FlameGraph *graph, uint32_t index, double x, int bottom)
{
    SCRATCH(arena);
    const Frame *frame = &graph->stacks.frames.items[index];
    const char *name = index ? marked_name(&arena, frame->name, frame->is_inlined) : graph->view->region->name;
    double width = (double)frame->total * graph->scale;
    int y = bottom - ROW * (int)(frame->depth + 1);
    fprintf(out,
            "<g><title>%s (%s, %.2f%%%s)</title><rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" rx=\"2\" "
            "fill=\"%s\"/>",
            escape_xml(&arena, name), escape_xml(&arena, metric_amount(&arena, graph->view->metric, frame->total)),
            percent_of((double)frame->total, (double)graph->stacks.frames.items[0].total),
            change_text(&arena, graph, index), x, y, width, ROW - 1, color_of(&arena, graph, index));
    size_t letters = (size_t)fmax((width - 6) / LETTER_WIDTH, 0);
    if (letters >= 4)
        fprintf(out, "<text x=\"%.2f\" y=\"%d\">%s</text>", x + 3, y + ROW - 5,
                escape_xml(&arena, shortened(&arena, printable(&arena, name, ""), letters)));
    fputs("</g>\n", out);
}

static bool is_visible(const FlameGraph *graph, uint32_t index)
{
    return (double)graph->stacks.frames.items[index].total * graph->scale >= NARROWEST;
}

static int height_of(const FlameGraph *graph)
{
    return HEADING + ROW * (int)(graph->depth + 1) + FOOT;
}

static void draw_graph(Arena *arena, FILE *out, const FlameGraph *graph, int top)
{
    const Frame *frames = graph->stacks.frames.items;
    Strings notes = region_caveats(arena, graph->view->region);
    const char *title = view_title(arena, graph->view);
    if (graph->stacks.is_inferred)
        PUSH(arena, notes, inferred_stacks_note);
    if (graph->changes) {
        title = format(arena, "%s (%s)", title, change_percent(arena, graph->view->change->total));
        PUSH(arena, notes, view_colors_note(graph->view));
    }
    fprintf(out,
            "<text class=\"title\" x=\"%d\" y=\"%d\">%s</text>\n<text class=\"note\" x=\"%d\" y=\"%d\">%s</text>\n",
            MARGIN, top + 24, escape_xml(arena, title), MARGIN, top + 42, escape_xml(arena, join(arena, notes, "; ")));
    double *free_x = NEW(arena, double, graph->stacks.frames.count);
    int bottom = top + height_of(graph) - FOOT;
    draw_frame(out, graph, 0, free_x[0] = MARGIN, bottom);
    for (uint32_t index = 0; (index = stacks_next(&graph->stacks, index, !index || is_visible(graph, index)));) {
        free_x[index] = free_x[frames[index].parent];
        free_x[frames[index].parent] += (double)frames[index].total * graph->scale;
        if (is_visible(graph, index))
            draw_frame(out, graph, index, free_x[index], bottom);
    }
}

static void write_svg(const Export *export)
{
    SCRATCH(arena);
    VECTOR(FlameGraph) graphs = {0};
    int height = 0, top = 0;
    EACH (view, export->views) {
        FlameGraph graph = {view, view_stacks(&arena, view), .depth = 0};
        graph.changes = view_frame_changes(&arena, view, view->relations, view->metric, &graph.stacks);
        graph.largest_change = 1;
        for (uint32_t i = 0; graph.changes && i < graph.stacks.frames.count; i++)
            graph.largest_change = fmax(graph.largest_change, fabs((double)change_delta(graph.changes[i])));
        graph.scale = (WIDTH - 2 * MARGIN) / fmax((double)graph.stacks.frames.items[0].total, 1);
        for (uint32_t i = 0; i < graph.stacks.frames.count; i++)
            graph.depth = is_visible(&graph, i) ? MAX(graph.depth, graph.stacks.frames.items[i].depth) : graph.depth;
        height += height_of(&graph);
        PUSH(&arena, graphs, graph);
    }
    fprintf(export->out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n"
            "<style>text{font:12px monospace;fill:#1c1917}g text{pointer-events:none}.title{font:bold 16px sans-serif}"
            ".note{font:12px sans-serif;fill:#57534e}g:hover rect{stroke:#1c1917}</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH, height, WIDTH, height);
    EACH (graph, graphs) {
        draw_graph(&arena, export->out, graph, top);
        top += height_of(graph);
    }
    fputs("</svg>\n", export->out);
}

const ExportFormat svg_export = {"svg",
                                 .keep = KEEP_STACKS,
                                 .shows_inlined = true,
                                 .shows_caveats = true,
                                 .shows_changes = true,
                                 .write = write_svg};
