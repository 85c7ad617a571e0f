#include "render/export/dot.h"

#include "base/unicode.h"
#include "render/escape.h"
#include "render/shorten.h"

enum { MAX_LABEL_LENGTH = 60 };
static const double DEFAULT_THRESHOLD = 0.5;

static void write_region(FILE *out, const View *view, size_t number, double threshold)
{
    SCRATCH(arena);
    const Item *items = view->summary.items.items;
    double total = (double)view_count(view, view->costs.totals);
    bool *shown = NEW(&arena, bool, view->summary.items.count);
    fprintf(out, "  subgraph cluster_%zu {\n    label=\"%s\";\n", number, escape_dot(&arena, view_title(&arena, view)));
    for (size_t i = 0; i < view->summary.items.count; i++) {
        double inclusive = percent_of((double)view_count(view, items[i].inclusive), total);
        double self = percent_of((double)view_count(view, items[i].self), total);
        if ((shown[i] = !items[i].is_outside && inclusive >= threshold))
            fprintf(out, "    r%zu_%zu [label=\"%s\\n%.1f%% (self %.1f%%)\", fillcolor=\"0.07 %.2f 1\"];\n", number, i,
                    escape_dot(&arena, shortened(&arena, printable(&arena, items[i].name, ""), MAX_LABEL_LENGTH)),
                    inclusive, self, 0.08 + 0.7 * MAX(0, MIN(self, 100)) / 100);
    }
    EACH (edge, view->summary.edges) {
        double share = percent_of((double)view_count(view, edge->inclusive), total);
        if (shown[edge->caller] && shown[edge->callee] && (share >= threshold / 5 || edge->is_recursive))
            fprintf(out, "    r%zu_%u -> r%zu_%u [label=\"%s\", penwidth=%.1f];\n", number, edge->caller, number,
                    edge->callee,
                    edge->count == UNKNOWN_CALLS ? "" : format(&arena, " %s×", with_commas(&arena, edge->count)),
                    1 + MIN(share, 100) / 25);
    }
    fputs("  }\n", out);
}

static void write_dot(const Export *export)
{
    fputs("digraph profrun {\n  fontname=\"sans-serif\";\n  node [shape=box, style=\"filled,rounded\", "
          "fontname=\"sans-serif\"];\n"
          "  edge [fontname=\"sans-serif\", color=\"#78716c\"];\n",
          export->out);
    for (size_t i = 0; i < export->views.count; i++)
        write_region(export->out, &export->views.items[i], i,
                     export->threshold < 0 ? DEFAULT_THRESHOLD : export->threshold);
    fputs("}\n", export->out);
}

const ExportFormat dot_export = {"dot", .write = write_dot};
