// One file's source with the cost of each line and call, and in a comparison each line's old cost too.
/* global byId, element, Watch, Grid, go, goToRow, shortened, baseName, counted, percent */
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
  // A diff takes files of one name in one function for the same, so a change may be in part another's.
  const old = before < 0 ? null : before;
  return {
    line: line.line,
    text: line.text,
    counts,
    now,
    old,
    unknown: "?",
    followsGap: Boolean(previous) && line.line > previous.line + 1,
  };
}

function callRows({ metric }, line) {
  const calls = line.calls.map(({ name, target, count, cost, isUpperBound }) => {
    const text = `${line.text.match(/^ */)[0]}→ `;
    return { isCall: true, name, count, target, text, counts: cost, now: metric.cost(cost), old: null, isUpperBound };
  });
  return calls.sort((a, b) => b.now - a.now);
}

function codeOf({ isCall, text, name, count }, room, hasCalls) {
  if (!isCall) return element("span", "code", text);
  const calls = count < 0 ? " (inlined)" : hasCalls ? ` (${counted(count, "call")})` : "";
  const callee = shortened(name, Math.max(room - text.length - calls.length, MIN_CALLEE_WIDTH));
  return Object.assign(element("span", "code", text, callee, calls), { title: name });
}

function sourceColumns(view) {
  const isBound = (row) => row.isUpperBound;
  const figures = view.isCompared
    ? changeColumns(view.metric, { isBlank: (row) => !row.now && !row.old, isBound, extras: [2, 1] }).slice(0, 3)
    : costColumns(view, view.metric.unit, "", (row) => row.counts, { isBound, blanksZero: true });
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

function sourceClass(row, isCompared) {
  const delta = isCompared && row.old !== null ? row.now - row.old : 0;
  return [row.isCall && "call", row.followsGap && "gap", delta && (delta > 0 ? "has-grown" : "has-shrunk")]
    .filter(Boolean)
    .join(" ");
}

function sourceNote(view) {
  const { source, metric, region, file, line, selected } = view;
  if (region.lacksLines) return "--hide leaves no lines, so there is no source to show.";
  if (!source && file === "???") return selected ? "This function has no line information; build with -g." : "";
  if (!source) return `${file} was not found; say where it is with --source-map OLD=NEW.`;
  const notes = [
    showsOwnCost(view, source) ? "Each line has the library code under it." : "Each line has its own cost.",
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

  // A callee is one of the source's functions, and the real ones may lack it.
  open(row) {
    const { graph, source } = this.view;
    if (!row.isCall) go({ file: source.file, line: row.line }, true);
    else if (row.target) goToRow(row, graph.find(row.target.name) ? {} : { by: "source", zoom: "" });
  }

  showRows(view) {
    const { lines } = view.source;
    const rows = lines.flatMap((line, i) => [lineRow(view, line, lines[i - 1]), ...callRows(view, line)]);
    const length = rows.reduce(
      (longest, row) => Math.max(longest, row.text.length + (row.isCall ? MIN_CALLEE_WIDTH + 20 : 0)),
      1
    );
    const weight = (row) =>
      row.isCall ? -1 : view.isCompared && row.old !== null ? Math.abs(row.now - row.old) : row.now;
    this.heaviestLine = rows.reduce((best, row) => (weight(row) > weight(best) ? row : best)).line;
    this.grid.show({ columns: sourceColumns(view), rows, length, classOf: (row) => sourceClass(row, view.isCompared) });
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
    const line = view.line || this.heaviestLine;
    this.grid.mark((row) => row.line === line, this.watches.line.changed(line, view.selected) || hasNewRows);
  }
}
