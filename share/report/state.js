// The page's one state, which is its address: #region=parse&event=D1mr&function=lex. A control only calls `go`, and
// each panel only shows the view that the address resolves to. So reload, Back and a pasted link need nothing more.
/* global data, regions, Watch, selectionOf */
/* exported go, follow, goToRegion, goToRow, regionAddress, searchTerms, searchedText */

// The fields that a change of region clears.
const OF_REGION = { function: "", in: "", file: "", line: "", zoom: "" };

const openingRegion = regions.find((region) => region.change?.status !== "vanished");
const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const searchTerms = (text = "") => text.toLowerCase().split(/\s+/).filter(Boolean);
const searchedText = (...texts) => texts.filter(Boolean).join(" ").toLowerCase();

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

// A field that the address lacks takes its default. `missing` reports a named region or function that was not found.
function resolve(state) {
  const named = regions.find((candidate) => candidate.name === state.region);
  const region = named ?? openingRegion;
  const missing = state.region && !named && `This page has no region named ${state.region}.`;
  if (missing) state = { ...state, ...OF_REGION };
  const metric = region.metric(state.event);
  const { tables, sources } = region.details;
  const by = [state.by, data.by, "source", "function"].find((name) => tables.has(name));
  if (!by) return { state, region, metric, missing };
  const { table, graph } = tables.get(by);
  const view = { state, region, metric, by, table, graph, sources, ...rowsOf(table, metric) };
  return {
    missing,
    ...view,
    ...selectionOf(state, view),
    zoomed: graph.flame.frames[Number(state.zoom)] ?? graph.flame.frames[0],
  };
}

let showView = () => {};

// An entry of the history that the page has seen has a state. Any other is a link that the user has just opened.
function showAddress() {
  const isLinked = !history.state;
  if (isLinked) history.replaceState({}, "");
  showView(resolve(readState()), isLinked);
}

// `show` gets the view now, and whenever the address changes.
function follow(show) {
  showView = show;
  addEventListener("hashchange", showAddress);
  showAddress();
}

// With `replaces`, the current history entry is replaced, so that Back does not stop at each letter of a search.
function go(changes, replaces = false) {
  const isLost = !regions.some((region) => region.name === readState().region) && "region" in readState();
  const address = addressWith(isLost ? { ...OF_REGION, region: "", ...changes } : changes);
  if (address !== (location.hash || "#")) history[replaces ? "replaceState" : "pushState"]({}, "", address);
  showAddress();
}

const regionAddress = (name) => `#${new URLSearchParams({ region: name })}`;
const goToRegion = (name) => go({ ...OF_REGION, region: name });

// Choosing another function ends the zoom, since the function may lie outside it.
function goToRow({ target, at }, more = {}) {
  if (!target && !at) return go(more);
  const place = target?.hasNamesake ? target.place : "";
  go({ function: target?.name, in: place, file: at?.file, line: at?.line, zoom: "", ...more });
}
