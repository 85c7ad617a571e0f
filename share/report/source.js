// One file's source with the cost of each line and call, and in a comparison each line's old cost too.
/* global byId, element, Watch, Grid, go, goToRow, functionIn, shortened, baseName, counted, percent */
/* global costColumns, changeColumns */
/* exported SourcePanel */

const MIN_CALLEE_WIDTH = 30;
// The code scrolls, so the figures may squeeze it more than they do a name.
const MIN_CODE_WIDTH = 22;

// Beside your own lines, a line has the library code under it too.
const showsOwnCost = (view, source) => view.by === "own" && source.isOwn;

function lineRow(view, line, previous) {
  const [counts, deltas] = showsOwnCost(view, view.source) ? [line.own, line.ownDeltas] : [line.self, line.selfDeltas];
  const now = view.metric.cost(counts);
  const before = deltas && now - view.metric.pick(deltas);
  // A diff merges files of the same name within a function, so a change may partly belong to another file.
  const old = before < 0 ? null : before;
  return {
    line: line.line,
    text: line.text,
    counts,
    now,
    old,
    unknown: "?",
    sourceLine: line,
    followsSkip: Boolean(previous) && line.line > previous.line + 1,
  };
}

// Most calls allocate nothing, so under such an event only those that do are listed.
function callRows({ metric }, line) {
  const text = `${line.text.match(/^ */)[0]}→ `;
  const rows = line.calls.map((call) => {
    return { ...call, isCall: true, text, counts: call.cost, now: metric.cost(call.cost), old: null, sourceLine: line };
  });
  return rows.filter((row) => row.now || !metric.isSparse).sort((a, b) => b.now - a.now);
}

function codeOf({ isCall, text, name, count, isRecursive }, room, hasCalls) {
  if (!isCall) return element("span", "code", text);
  const remarks = [count < 0 ? "inlined" : hasCalls && count && counted(count, "call"), isRecursive && "recursive"];
  const tail = remarks.some(Boolean) ? ` (${remarks.filter(Boolean).join(", ")})` : "";
  const callee = shortened(name, Math.max(room - text.length - tail.length, MIN_CALLEE_WIDTH));
  return Object.assign(element("span", "code", text, callee, tail), { title: name });
}

function sourceColumns(view) {
  const isBound = (row) => row.isUpperBound;
  const figures = view.isCompared
    ? changeColumns(view.metric, { isBlank: (row) => !row.now && !row.old, isBound, extras: [2, 1] }).slice(0, 3)
    : costColumns(view, view.metric.unit, "", (row) => row.counts, { isBound, isBlank: (row) => !row.now });
  const cells = (rows, room) => rows.map((row) => [codeOf(row, room, view.metric.hasCalls)]);
  const line = {
    title: "line",
    kind: "muted",
    value: (row) => row.line,
    text: (row) => (row.line ? String(row.line) : ""),
  };
  return [
    ...figures.map((column) => ({ ...column, key: "" })),
    line,
    { title: "", length: () => MIN_CODE_WIDTH, cells },
  ];
}

const isOfSelected = (row, { graph, selected }) => row.sourceLine.functionsIn(graph).includes(selected);

// Other functions' figures are faded, unless the table is of lines, which come from all functions.
function sourceClass(row, view) {
  const delta = view.isCompared && row.old !== null ? row.now - row.old : 0;
  const isElsewhere = view.by !== "own" && !isOfSelected(row, view);
  return [
    row.isCall && "call",
    row.followsSkip && "after-skip",
    isElsewhere && "elsewhere",
    delta && (delta > 0 ? "has-grown" : "has-shrunk"),
  ]
    .filter(Boolean)
    .join(" ");
}

// The chosen line; or else the chosen function's row with the largest figure, or in a comparison the largest change.
function markedRow(rows, view) {
  if (view.line) return rows.find((row) => row.line === view.line);
  const change = (row) => (view.isCompared && row.old !== null ? Math.abs(row.now - row.old) : 0);
  const own = rows.filter((row) => isOfSelected(row, view));
  const candidates = own.length || !view.state.file ? own : rows;
  return candidates.reduce(
    (best, row) => ((change(row) - change(best) || row.now - best.now) > 0 ? row : best),
    candidates[0]
  );
}

function sourceNote(view) {
  const { source, metric, region, file, line, selected } = view;
  if (region.lacksLines) return "--hide leaves no lines, so there is no source to show.";
  if (!source && file === "???") return selected ? "This function has no line information; build with -g." : "";
  if (!source) return `${file} was not found; say where it is with --source-map OLD=NEW.`;
  const notes = [
    showsOwnCost(view, source)
      ? "A line's cost includes the library code that it calls."
      : "Each line shows its own cost, and each → row shows the cost of a call from that line.",
  ];
  if (source.isNewer) notes.push("This file is newer than the run, so its lines may not match the costs.");
  if (source.omitted) {
    const cost = metric.cost(source.omittedCost);
    const figures = `${metric.labelled(cost)} (${percent(cost, metric.cost(region.totals))})`;
    const chosen = line && !source.lines.some((shown) => shown.line === line) ? `, line ${line} among them` : "";
    notes.push(
      `To keep the page small, it leaves out ${counted(source.omitted, "cheaper line")} with ${figures}${chosen}; profrun annotate shows all.`
    );
  }
  return notes.join(" ");
}

// The user's own files come first, and the most expensive first among those.
function fileOptions({ sources, metric }) {
  const costOf = (source) =>
    source.lines.reduce((sum, line) => sum + metric.cost(source.isOwn ? line.own : line.self), 0);
  const ranked = sources
    .map((source) => [source, costOf(source)])
    .sort((a, b) => b[0].isOwn - a[0].isOwn || b[1] - a[1]);
  const folderOf = (file) => file.slice(0, -baseName(file).length).replace(/^(\.\/)+/, "");
  return ranked.map(([{ file }]) => new Option([baseName(file), folderOf(file)].filter(Boolean).join(" in "), file));
}

class SourcePanel {
  watches = { files: new Watch(), rows: new Watch(), line: new Watch() };
  grid = new Grid(byId("source"), { open: (row) => this.open(row) });

  constructor() {
    byId("file").addEventListener("change", (event) => go({ file: event.target.value, line: "" }));
  }

  // A call leads to its callee. That is a function of the source, and the real ones may lack it.
  open(row) {
    const { graph, source, selected } = this.view;
    const owners = row.sourceLine.functionsIn(graph);
    const target = owners.includes(selected) ? selected : (owners[0] ?? selected);
    if (!row.isCall) goToRow({ target, at: { file: source.file, line: row.line } });
    else if (row.count < 0 && !graph.functions.includes(row.target)) goToRow(row, { by: "source" });
    else goToRow({ target: functionIn(graph, row.target) });
  }

  showRows(view) {
    const { lines } = view.source;
    const rows = lines.flatMap((line, i) => [lineRow(view, line, lines[i - 1]), ...callRows(view, line)]);
    const length = rows.reduce(
      (longest, row) => Math.max(longest, row.text.length + (row.isCall ? MIN_CALLEE_WIDTH + 20 : 0)),
      1
    );
    this.grid.show({ columns: sourceColumns(view), rows, length, classOf: (row) => sourceClass(row, this.view) });
  }

  show(view) {
    const { sources, source, metric, by } = (this.view = view);
    if (this.watches.files.changed(sources, metric)) byId("file").replaceChildren(...fileOptions(view));
    Object.assign(byId("file"), { hidden: !sources.length, value: source?.file ?? "" });
    byId("source-note").textContent = sourceNote(view);
    byId("source").hidden = !source?.lines.length;
    const hasNewRows = this.watches.rows.changed(source, metric, by);
    if (byId("source").hidden) return;
    if (hasNewRows) this.showRows(view);
    const marked = markedRow(this.grid.rows, view);
    const isMarked = (row) => row === marked || (!row.isCall && row.sourceLine === marked?.sourceLine);
    this.grid.mark(isMarked, this.watches.line.changed(marked) || hasNewRows);
  }
}
