// The chosen function: its whole name, its figures, its callers and its callees.
/* global byId, Watch, Grid, goToRow, groupsBy, number, counted, bounded, changePercent */
/* global nameColumn, costColumns, changeColumns, callsChangeColumns */
/* exported RelationsPanel */

function costText(metric, now, old, isUpperBound) {
  const text = bounded(isUpperBound, metric.labelled(now));
  if (old === undefined) return text;
  if (old === now) return `${text} (no change)`;
  return `${metric.amount(old)} → ${text} (${metric.signed(now - old)}, ${changePercent(old, now)})`;
}

function callsText({ selected, metric, isCompared }, row) {
  if (!metric.hasCalls || !selected.isReal || selected.calls < 0) return "";
  if (isCompared && row && row.oldCalls !== row.calls) return `${number(row.oldCalls)} → ${counted(row.calls, "call")}`;
  return selected.calls ? counted(selected.calls, "call") : "already running when the region began";
}

function figuresText(view) {
  const { selected, metric, graph, isCompared } = view;
  if (selected.isOutside) return "outside the region, which it calls into";
  const row = isCompared && graph.changes(metric)?.rows.find(({ members }) => members.includes(selected));
  const self = metric.cost(selected.self);
  const oldInclusive = isCompared && selected.oldInclusive ? metric.pick(selected.oldInclusive) : undefined;
  return [
    // A comparison takes a function's clones for one function.
    row && row.members.length > 1
      ? `self, with its clones, ${costText(metric, row.now, row.old)}`
      : `self ${costText(metric, self, row ? row.old : undefined)}`,
    `inclusive ${costText(metric, metric.cost(selected.inclusive), oldInclusive, selected.isUpperBound)}`,
    callsText(view, row),
    selected.tag,
  ]
    .filter(Boolean)
    .join(" · ");
}

// The calls whose `near` end is the chosen function, each as a row for its `far` end.
function relationRows({ graph, selected, metric }, near, far) {
  const rows = graph.calls
    .filter((call) => call[near] === selected)
    .map((call) => {
      const tag = call.isRecursive ? "recursive" : "";
      return { ...call[far], ...call, tag, now: metric.cost(call.inclusive), calls: call.count, old: 0, oldCalls: 0 };
    });
  return rows.sort((a, b) => b.now - a.now);
}

// The compiler may have inlined a call since the old run, so an old call may match a new call of another kind.
function withOldCalls(rows, { graph, selected, metric }, near, far) {
  const byTarget = groupsBy(rows, (row) => row.target);
  for (const call of graph.oldCalls.filter((old) => old[near] === selected)) {
    const candidates = byTarget.get(call[far]) ?? [];
    let row = candidates.find(({ count }) => count < 0 === call.count < 0) ?? candidates[0];
    if (!row) rows.push((row = { ...call[far], tag: "gone", now: 0, calls: 0, old: 0, oldCalls: 0 }));
    row.old += metric.pick(call.cost);
    row.oldCalls += Math.max(call.count, 0);
  }
  for (const row of rows) row.calls = Math.max(row.calls, 0);
  return rows.sort((a, b) => Math.abs(b.now - b.old) - Math.abs(a.now - a.old));
}

function relationColumns(view, isCompared) {
  const { metric } = view;
  const isBound = (row) => row.isUpperBound;
  // The cost of a recursive call is in that of the call around it.
  const isBlank = (row) => row.isRecursive && !row.now && !row.old;
  if (isCompared)
    return [...changeColumns(metric, { isBound, isBlank, extras: [0, 0, 0, 1] }), ...callsChangeColumns(metric, 3)];
  const count = {
    title: "calls",
    size: (row) => (row.count < 0 ? 1e5 : row.count),
    text: (row) => (row.count < 0 ? "inlined" : row.count ? number(row.count) : ""),
  };
  const costs = costColumns(view, "inclusive", "", (row) => row.inclusive, { isBound, isBlank });
  return metric.hasCalls ? [...costs, count] : costs;
}

class RelationsPanel {
  watch = new Watch();
  callers = new Grid(byId("callers"), { open: (row) => goToRow(row) });
  callees = new Grid(byId("callees"), { open: (row) => goToRow(row) });

  showCalls(grid, title, view, near, far) {
    const isCompared = view.isCompared && Boolean(view.graph.oldCalls);
    const rows = relationRows(view, near, far);
    grid.show({
      columns: [nameColumn(title), ...relationColumns(view, isCompared)].map((column) => ({ ...column, key: "" })),
      rows: isCompared ? withOldCalls(rows, view, near, far) : rows,
    });
    grid.mark();
  }

  show(view) {
    const { selected, metric, graph, isCompared } = view;
    byId("relations").hidden = !selected;
    if (!this.watch.changed(selected, metric, isCompared) || !selected) return;
    byId("selected").textContent = selected.name;
    byId("selected-place").textContent = [selected.file, selected.object].filter((path) => path !== "???").join(" in ");
    byId("selected-figures").textContent = figuresText(view);
    this.showCalls(this.callers, "called by", view, "callee", "caller");
    this.showCalls(this.callees, "calls into", view, "caller", "callee");
    const rows = [...this.callers.rows, ...this.callees.rows];
    byId("relations-note").textContent = [
      rows.some((row) => row.isRecursive) && "A recursive call's cost is counted in the outermost call.",
      isCompared && !graph.oldCalls && "A baseline keeps no callers or callees, so these are the new side's.",
    ]
      .filter(Boolean)
      .join(" ");
  }
}
