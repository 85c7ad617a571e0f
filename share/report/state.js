// The page's one state, which is its address: #region=parse&event=D1mr&function=lex. A control only calls `go`, and
// each panel only shows the view that the address resolves to. So reload, Back and a pasted link need nothing more.
/* global data, regions, Watch */
/* exported go, follow, goToRegion, goToRow, regionAddress, searchTerms */

// What a change of region leaves behind.
const OF_REGION = { function: "", in: "", file: "", line: "", zoom: "" };

const openingRegion = regions.find((region) => region.change?.status !== "vanished");
const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const searchTerms = (text = "") => text.toLowerCase().split(/\s+/).filter(Boolean);

function addressWith(changes) {
  const fields = Object.entries({ ...readState(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields)}`;
}

const rowsWatch = new Watch();
let knownRows;

function rowsOf(table, metric) {
  if (rowsWatch.changed(table, metric)) {
    const changes = table.changes(metric);
    knownRows = {
      rows: table.rows,
      omitted: table.omitted,
      omittedChanges: changes?.omitted,
      isCompared: Boolean(changes),
    };
    if (changes) knownRows.rows = changes.rows;
    else if (metric.isSparse) knownRows.rows = table.rows.filter((row) => metric.cost(row.inclusive ?? row.self));
    const weight = (row) => (changes ? [Math.abs(row.now - row.old), row.now] : [metric.cost(row.self), 0]);
    const weighed = knownRows.rows.map((row) => [...weight(row), row]);
    knownRows.rows = weighed.sort((a, b) => b[0] - a[0] || b[1] - a[1]).map((entry) => entry[2]);
  }
  return knownRows;
}

// A diff knows a file only by the last part of its path.
function sourceOf(sources, file, target) {
  const fits = (path) => path === file || path.endsWith(`/${file}`);
  const candidates = sources.filter((source) => fits(source.file));
  return (
    candidates.find((source) => source.file === file) ??
    candidates.find((source) => source.file === target?.file) ??
    candidates[0]
  );
}

// A comparison opens at what changed most. A report opens at the first row with source to show, the user's if it can.
function openingRow(rows, sources) {
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const sourceOfRow = (row) => byFile.get(row.at?.file ?? row.target.file);
  const preferences = [(row) => row.isChange, (row) => sourceOfRow(row)?.isOwn, sourceOfRow, () => true];
  return preferences.reduce((found, prefers) => found ?? rows.find((row) => row.target && prefers(row)), undefined);
}

function selectionOf(state, { graph, rows, sources }) {
  const named = graph.find(state.function, state.in);
  const first = named ? null : openingRow(rows, sources);
  const selected = named ?? first?.target;
  const at = state.file ? { file: state.file, line: Number(state.line) } : first?.at;
  const file = at?.file ?? selected?.file ?? "???";
  return {
    selected,
    file,
    source: sourceOf(sources, file, selected),
    line: at ? at.line : selected?.line,
    isAtLine: Boolean(at),
  };
}

// What the address leaves out, or gets wrong, takes its default.
function resolve(state) {
  const region = regions.find((candidate) => candidate.name === state.region) ?? openingRegion;
  const metric = region.metric(state.event);
  const { tables, sources } = region.details;
  const by = [state.by, data.by, "source", "function"].find((name) => tables.has(name));
  if (!by) return { state, region, metric };
  const { table, graph } = tables.get(by);
  const view = { state, region, metric, by, table, graph, sources, ...rowsOf(table, metric) };
  return {
    ...view,
    ...selectionOf(state, view),
    zoomed: graph.flame.frames[Number(state.zoom)] ?? graph.flame.frames[0],
  };
}

let showView = () => {};
const showAddress = () => showView(resolve(readState()));

// `show` gets the view now, and whenever the address changes.
function follow(show) {
  showView = show;
  addEventListener("hashchange", showAddress);
  showAddress();
}

// With `replaces`, Back passes over the present address, as it should over each letter of a search.
function go(changes, replaces = false) {
  const address = addressWith(changes);
  if (address !== (location.hash || "#")) history[replaces ? "replaceState" : "pushState"](null, "", address);
  showAddress();
}

const regionAddress = (name) => `#${new URLSearchParams({ region: name })}`;
const goToRegion = (name) => go({ ...OF_REGION, region: name });

function goToRow({ target, at }, more = {}) {
  if (!target && !at) return go(more);
  const place = target?.hasNamesake ? target.place : "";
  go({ function: target?.name, in: place, file: at?.file, line: at?.line, ...more });
}
