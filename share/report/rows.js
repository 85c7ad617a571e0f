// The region's main table: your own lines, the source's functions or the real ones, or their changes.
/* global byId, element, Watch, Grid, go, goToRow, searchTerms, searchedText, functionIn, number, bounded */
/* global nameColumn, costColumns, changeColumns, callsChangeColumns, sortedBy, nextOrder */
/* exported RowsPanel */

const TABS = {
  own: ["Your lines", "Each line of your own code, with the library code under it"],
  source: ["Source functions", "Each function of the source, whether it was inlined or not"],
  function: ["Functions", "The functions that the compiler made"],
};

function functionColumns(view) {
  const { metric } = view;
  const isBound = (row) => row.isUpperBound;
  const perCall = (row) => (row.calls > 0 && !row.hasCopies ? metric.cost(row.inclusive) / row.calls : 0);
  const perCallText = (row) =>
    row.calls > 0 && !row.hasCopies ? bounded(isBound(row), metric.amount(perCall(row))) : "";
  const costs = [
    ...costColumns(view, `self ${metric.unit}`, "self", (row) => row.self),
    ...costColumns(view, "inclusive", "inclusive", (row) => row.inclusive, { isBound, extra: 1 }),
  ];
  if (!metric.hasCalls) return costs;
  return [
    ...costs,
    {
      title: "calls",
      key: "calls",
      extra: 3,
      value: (row) => row.calls,
      text: (row) => (row.isReal && row.calls > 0 ? number(row.calls) : ""),
    },
    { title: "per call", key: "per-call", extra: 4, minWidth: metric.minWidth, value: perCall, text: perCallText },
  ];
}

function ledToColumns(rows) {
  const longest = rows.reduce((length, row) => Math.max(length, row.ledTo.length), 0);
  return longest
    ? [{ title: "led to", kind: "words", extra: 3, width: Math.min(longest, 36), text: (row) => row.ledTo }]
    : [];
}

function columnsOf(view) {
  const { by, metric, rows, isCompared } = view;
  const changes = isCompared && changeColumns(metric, { extras: [0, 0, 0, 1] });
  if (by !== "own")
    return [
      nameColumn("function"),
      ...(changes ? [...changes, ...callsChangeColumns(metric, 2)] : functionColumns(view)),
    ];
  return [
    nameColumn("your line"),
    ...(changes || costColumns(view, metric.unit, "self", (row) => row.self)),
    ...ledToColumns(rows),
  ];
}

function matches(row, terms) {
  row.searched ??= searchedText(row.lead, row.name, row.oldName, row.place);
  // Only a term with a slash searches folders, since they would match nearly every row.
  const path = () => searchedText(row.at?.file ?? row.target?.path);
  return terms.every((term) => row.searched.includes(term) || (term.includes("/") && path().includes(term)));
}

function isChosen(row, { by, selected, isAtLine, file, line }) {
  if (by === "own" && isAtLine)
    return row.at?.file === file && row.at.line === line && (!row.target || row.target === selected);
  return Boolean(selected) && (row.target === selected || Boolean(row.members?.includes(selected)));
}

function countText({ rows, omitted, omittedChanges }, found) {
  const count =
    found.length === rows.length ? number(rows.length) : `${number(found.length)} of ${number(rows.length)}`;
  const left = omitted ? `${number(omitted)} cheap ones are left out` : "";
  return [count, left, omittedChanges && `${number(omittedChanges)} small changes are left out`]
    .filter(Boolean)
    .join("; ");
}

class RowsPanel {
  watches = { tabs: new Watch(), order: new Watch(), rows: new Watch(), selection: new Watch() };

  constructor() {
    this.grid = new Grid(byId("rows"), {
      open: (row) => goToRow(row),
      sort: (column) => go({ sort: nextOrder(column, this.grid.order) }),
    });
  }

  // The chosen function and line stay. In the other graph, frames have other numbers, and a copy has its host.
  switchTo(by, graph) {
    const { state, selected, sourceLine, file, line } = this.view;
    const target =
      (state.function || state.file) && graph !== this.view.graph && functionIn(graph, selected, sourceLine);
    const changes = { by, sort: "", ...(graph === this.view.graph ? {} : { zoom: "" }) };
    if (target) goToRow({ target, at: line ? { file, line } : null }, changes);
    else go(changes);
  }

  tab(by, tables) {
    const [title, meaning] = TABS[by];
    const button = element("button", "", by === "function" && tables.has("source") ? "Real functions" : title);
    button.addEventListener("click", () => this.switchTo(by, tables.get(by).graph));
    return Object.assign(button, { title: meaning, value: by });
  }

  showRows(view) {
    const { rows, state, isCompared } = view;
    const columns = columnsOf(view);
    if (this.watches.order.changed(rows, state.sort))
      this.sorted = sortedBy(rows, columns, state.sort, isCompared ? "change" : "self");
    const terms = searchTerms(state.search);
    const found = terms.length ? this.sorted.rows.filter((row) => matches(row, terms)) : this.sorted.rows;
    const empty = terms.length ? "Nothing matches the search." : "Nothing was measured.";
    this.grid.show({ columns, rows: found, order: this.sorted.order, empty });
    byId("row-count").textContent = countText(view, found);
  }

  show(view) {
    const { state, region, by, rows } = (this.view = view);
    const { tables } = region.details;
    if (this.watches.tabs.changed(region))
      byId("tabs").replaceChildren(...[...tables.keys()].map((name) => this.tab(name, tables)));
    for (const button of byId("tabs").children) button.ariaPressed = button.value === by;
    if (this.watches.rows.changed(rows, state.search, state.sort)) this.showRows(view);
    const hasMoved = this.watches.selection.changed(state.function, state.in, state.file, state.line, state.zoom, by);
    this.grid.mark((row) => isChosen(row, view), hasMoved && Boolean(state.function || state.file));
  }
}
