// Which function, file and line an address chooses. All panels take these from here, so they cannot disagree.
/* exported selectionOf, functionIn */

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

// The function of `graph` that stands for `item`. A line that is inlined into several hosts has one of its own.
function functionIn(graph, item, sourceLine) {
  if (graph.functions.includes(item)) return item;
  const owners = sourceLine?.functionsIn(graph) ?? [];
  return owners.includes(item?.counterpart) ? item.counterpart : (owners[0] ?? item?.counterpart);
}

// The address may name a function that only the other table has.
function namedFunction(state, { region, graph }) {
  const graphs = [graph, ...[...region.details.tables.values()].map((table) => table.graph)];
  const found = graphs.reduce((item, other) => item ?? other.find(state.function, state.in), undefined);
  return found && functionIn(graph, found);
}

function missingText(state, { region, graph }) {
  const reason = graph.omitted ? " It may be one of the cheap functions that the page leaves out." : "";
  return `Region ${region.name} has no function named ${state.function} on this page.${reason}`;
}

function selectionOf(state, view) {
  const named = state.function && namedFunction(state, view);
  if (state.function && !named) return { missing: missingText(state, view), file: "???" };
  const first = named ? null : openingRow(view.rows, view.sources);
  const at = state.file ? { file: state.file, line: Number(state.line) } : first?.at;
  const target = named || first?.target;
  const file = at?.file ?? target?.file ?? "???";
  const source = sourceOf(view.sources, file, target);
  const sourceLine = source?.lines.find(({ line }) => line === at?.line);
  const selected = (!named && state.file && sourceLine?.functionsIn(view.graph)[0]) || target;
  return { selected, file, source, sourceLine, line: at?.line, isAtLine: Boolean(at?.line) };
}
