// The page's data as objects. The headers in render/export/html/ say what its arrays hold. A region is decoded when
// it is first shown.
/* global byId, Metric, baseName, placeText */
/* exported data, regions, groupsBy */

const data = JSON.parse(byId("data").textContent);
const nameAt = (index) => data.names[index];
const metricSets = data.metrics.map((set) => set.map((metric, index) => new Metric(metric, index, set)));
const files = new Map(data.files.map(([path, isNewer, text]) => [nameAt(path), { isNewer, text }]));

function groupsBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

// Gives each namesake the shortest suffix of its path that no other has.
function tellApart(namesakes) {
  const ways = [1, 2, 3].map((parts) => (item) => item.path.split("/").slice(-parts).join("/"));
  ways.push(
    (item) => `${baseName(item.object)}:${baseName(item.file)}`,
    (item) => `${item.object}:${item.file}`
  );
  const way = ways.find((candidate) => new Set(namesakes.map(candidate)).size === namesakes.length) ?? ways.at(-1);
  for (const item of namesakes) Object.assign(item, { place: way(item), hasNamesake: true });
}

// Any row of a table has a `name` and a `place`. It leads to its `target`, a function, and to the line `at`.
function decodeFunction([name, file, object, calls, self, inclusive, flags]) {
  const [isOutside, isUpperBound, hasCopies, isReal] = [1, 2, 4, 8].map((flag) => Boolean(flags & flag));
  const item = { name: nameAt(name), file: nameAt(file), object: nameAt(object), calls, self, inclusive };
  const path = item.file === "???" ? item.object : item.file;
  const tag = hasCopies ? (isReal ? "also inlined" : "inlined") : "";
  return Object.assign(item, {
    isOutside,
    isUpperBound,
    hasCopies,
    isReal,
    path,
    place: baseName(path),
    tag,
    target: item,
  });
}

// In a stack that lacks its middle, a caller may be known only by its name.
function decodeFrames(rows, { functions, byName }) {
  const path = [];
  return rows.map(([name, depth, target, isInlined, totals, old, now], index) => {
    const parent = path[depth - 1];
    path[depth] = { index, name: nameAt(name), depth, parent, isInlined, totals, old, now, children: [] };
    parent?.children.push(path[depth]);
    const named = byName.get(nameAt(name));
    return Object.assign(path[depth], {
      target: functions[target] ?? (parent && named?.length === 1 ? named[0] : null),
    });
  });
}

// A comparison's rows: the changes, and then the rows that did not change.
function withUnchanged(changes, all, costOf) {
  const covered = new Set(changes.flatMap((change) => change.members));
  const others = all
    .filter((row) => !covered.has(row))
    .map((row) => {
      const calls = row.isReal ? row.calls : 0;
      return { ...row, members: [row], old: costOf(row), now: costOf(row), oldCalls: calls, calls };
    });
  return [...changes, ...others];
}

// The real functions or the source's, with their calls and frames.
class Graph {
  constructor(stored) {
    this.stored = stored;
    this.omitted = stored.omitted;
    this.functions = stored.functions.map(decodeFunction);
    this.rows = this.functions.filter((item) => !item.isOutside);
    this.byName = groupsBy(this.functions, (item) => item.name);
    for (const namesakes of this.byName.values()) if (namesakes.length > 1) tellApart(namesakes);
    this.calls = stored.calls.map(([caller, callee, count, inclusive, isUpperBound, isRecursive]) => {
      const ends = { caller: this.functions[caller], callee: this.functions[callee] };
      return { ...ends, count, inclusive, isUpperBound, isRecursive };
    });
    this.oldCalls = stored.old?.calls.map(([caller, callee, count, cost]) => {
      const endOf = (end) => (typeof end === "string" ? { name: end } : this.functions[end]);
      return { caller: endOf(caller), callee: endOf(callee), count, cost };
    });
    stored.old?.inclusive.forEach((cost, index) => (this.functions[index].oldInclusive = cost ?? []));
    this.flame = { ...stored.flame, frames: decodeFrames(stored.flame.frames, this) };
  }

  // A link that someone typed may lack the parameters.
  find(name, place) {
    const namesakes = this.byName.get(name) ?? this.functions.filter((item) => item.name.startsWith(`${name}(`));
    return namesakes.find((item) => item.place === place) ?? namesakes[0];
  }

  // Gives each function its `counterpart` in the other graph: its host, or its function of the source.
  linkTo(other) {
    this.stored.counterparts?.forEach((number, index) => (this.functions[index].counterpart = other.functions[number]));
  }

  // Null if the sides are not compared in this metric.
  changes(metric) {
    const stored = this.stored.changes[metric.index];
    if (!stored) return null;
    const rows = stored.rows.map(([name, file, oldName, status, old, now, oldCalls, calls, kept, lineFile, line]) => {
      const members = kept.map((index) => this.functions[index]);
      const [target] = members;
      const tag = oldName >= 0 ? "renamed" : target?.tag;
      const place = target?.place ?? nameAt(file);
      const at = line ? { file: nameAt(lineFile), line } : null;
      const row = { name: nameAt(name), oldName: nameAt(oldName), status, old, now, oldCalls, calls };
      return { ...row, members, target, tag, place, at, hasNamesake: target?.hasNamesake, isChange: true };
    });
    return { rows: withUnchanged(rows, this.rows, (row) => metric.cost(row.self)), omitted: stored.omitted };
  }
}

class OwnLines {
  constructor(stored, functions) {
    Object.assign(this, { stored, omitted: stored.omitted, caveat: stored.caveat });
    this.rows = stored.lines.map(([file, line, name, self, ledTo, target]) => {
      const at = nameAt(file) === "???" ? null : { file: nameAt(file), line };
      return { name: nameAt(name), lead: placeText(nameAt(file), line), at, self, ledTo, target: functions[target] };
    });
  }

  changes(metric) {
    const stored = this.stored.changes[metric.index];
    if (!stored) return null;
    const rows = stored.rows.map(([file, line, name, old, now, ledTo, isGone, kept]) => {
      const members = kept.map((index) => this.rows[index]);
      const row = { name: nameAt(name), lead: placeText(nameAt(file), line), tag: isGone ? "old line" : "" };
      return { ...row, old, now, ledTo, members, target: members[0]?.target, at: members[0]?.at, isChange: true };
    });
    const all = withUnchanged(rows, this.rows, (row) => metric.cost(row.self));
    return { rows: all.map((row) => (row.isChange ? row : { ...row, ledTo: "" })), omitted: stored.omitted };
  }
}

function decodeSource({ file, lines, omitted, omittedCost }, graph, realGraph) {
  const { isNewer, text } = files.get(nameAt(file));
  const decoded = lines.map(([line, self = [], own = [], calls = [], selfDeltas = [], ownDeltas = [], ...owners]) => {
    const decodedCalls = calls.map(([target, name, count, cost, isUpperBound, isRecursive]) => {
      return { target: graph.functions[target], name: nameAt(name), count, cost, isUpperBound, isRecursive };
    });
    // The functions that the line belongs to, in each graph; the most expensive comes first.
    const functionsIn = (wanted) =>
      (owners[wanted === realGraph ? 1 : 0] ?? []).map((index) => wanted.functions[index]);
    return { line, text: text[line], self, own, calls: decodedCalls, selfDeltas, ownDeltas, functionsIn };
  });
  const isOwn = decoded.some((line) => line.own.length);
  return { file: nameAt(file), isNewer, isOwn, lines: decoded, omitted, omittedCost };
}

class Region {
  constructor(stored) {
    const { name, calls, totals, isUpperBound, hasCopies, lacksLines, notes = [], change } = stored;
    Object.assign(this, { stored, name, calls, totals, isUpperBound, hasCopies, lacksLines, notes, change });
    this.metrics = metricSets[stored.metrics];
  }

  metric(name) {
    const named = (wanted) => this.metrics.find((metric) => metric.name === wanted);
    return named(name) ?? named(data.event) ?? this.metrics[0];
  }

  // `tables` has the rows that --by calls own, source and function, where the region has them. One that is gone has none.
  get details() {
    if (this.decoded) return this.decoded;
    const { relations, real, own, hasInlinedCode, sources = [] } = this.stored;
    const graph = relations && new Graph(relations);
    const tables = new Map();
    if (own) tables.set("own", { table: new OwnLines(own, graph.functions), graph });
    if (graph) tables.set(hasInlinedCode ? "source" : "function", { table: graph, graph });
    const realGraph = real && new Graph(real);
    if (realGraph) tables.set("function", { table: realGraph, graph: realGraph });
    if (realGraph && graph) {
      graph.linkTo(realGraph);
      realGraph.linkTo(graph);
    }
    this.decoded = { tables, sources: sources.map((source) => decodeSource(source, graph, realGraph)) };
    return this.decoded;
  }
}

const regions = data.regions.map((stored) => new Region(stored));
