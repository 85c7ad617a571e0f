// The chosen function: its whole name, its figures, its callers and its callees.
/* global byId, Watch, Grid, goToRow, number, counted, bounded, nameColumn, costColumns */
/* exported RelationsPanel */

function figuresText({ selected, metric }) {
  if (selected.isOutside) return "outside the region, which it calls into";
  const inclusive = bounded(selected.isUpperBound, metric.amount(metric.cost(selected.inclusive)));
  const calls = metric.hasCalls && selected.isReal && selected.calls >= 0 && counted(selected.calls, "call");
  return [`self ${metric.labelled(metric.cost(selected.self))}`, `inclusive ${inclusive}`, calls, selected.tag]
    .filter(Boolean)
    .join(" · ");
}

class RelationsPanel {
  watch = new Watch();
  callers = new Grid(byId("callers"), { open: (row) => goToRow(row) });
  callees = new Grid(byId("callees"), { open: (row) => goToRow(row) });

  showCalls(grid, title, view, near, far) {
    const { graph, selected, metric } = view;
    const calls = graph.calls.filter((call) => call[near] === selected);
    calls.sort((a, b) => metric.cost(b.inclusive) - metric.cost(a.inclusive));
    const rows = calls.map(({ [far]: other, count, inclusive }) => ({ ...other, count, inclusive, tag: "" }));
    const count = {
      title: "calls",
      size: (row) => (row.count < 0 ? 1e5 : row.count),
      text: (row) => (row.count < 0 ? "inlined" : number(row.count)),
    };
    grid.show({
      columns: [
        nameColumn(title),
        ...costColumns(view, "inclusive", "", (row) => row.inclusive),
        ...(metric.hasCalls ? [count] : []),
      ],
      rows,
    });
    grid.mark();
  }

  show(view) {
    const { selected, metric } = view;
    byId("relations").hidden = !selected;
    if (!this.watch.changed(selected, metric) || !selected) return;
    byId("selected").textContent = selected.name;
    byId("selected-place").textContent = [selected.file, selected.object].filter((path) => path !== "???").join(" in ");
    byId("selected-figures").textContent = figuresText(view);
    this.showCalls(this.callers, "called by", view, "callee", "caller");
    this.showCalls(this.callees, "calls into", view, "caller", "callee");
  }
}
