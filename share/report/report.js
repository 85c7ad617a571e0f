// The page's tables. Names reach the document only through textContent. render/html.c describes the data.
/* global FlameGraph */
"use strict";

const PAGE_ROWS = 200;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const state = { region: null, metric: null, sort: "self", rising: false, query: "", shown: PAGE_ROWS, selected: null };

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const number = (value) => numberFormat.format(value);
const percent = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
const signed = (value, text) => (value > 0 ? `+${text}` : text);
const weigh = (metric, counts) => counts.reduce((sum, count, i) => sum + count * metric.weights[i], 0);
const cost = (counts) => weigh(state.metric, counts);
const firstMetric = (region) => region.metrics.find((metric) => metric.name === region.metric);
const growth = (before, now) =>
  before ? signed(now - before, `${((100 * (now - before)) / before).toFixed(2)}%`) : "new";

function element(tag, text = "", className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  made.className = className;
  return made;
}

function shareCell(part, whole) {
  const cell = element("td", part ? percent(part, whole) : "", "share");
  cell.style.setProperty("--share", percent(part, whole));
  return cell;
}

function nameCell(name) {
  const cell = element("td", name, "name");
  cell.title = name;
  return cell;
}

function row(cells, target) {
  const made = element("tr");
  made.append(...cells.map((cell) => (cell instanceof Node ? cell : element("td", cell))));
  if (target) {
    made.target = target;
    made.tabIndex = -1;
  }
  return made;
}

// A table is one stop for Tab, and the arrow keys move inside it.
function fill(id, headings, rows) {
  const head = element("thead");
  const body = element("tbody");
  head.append(row(headings.map((heading) => (heading instanceof Node ? heading : element("th", heading)))));
  body.append(...rows);
  const stop = rows.find((made) => made.classList.contains("chosen")) ?? rows[0];
  if (stop?.target) stop.tabIndex = 0;
  byId(id).replaceChildren(head, body);
}

function prepare(region) {
  region.items ??= region.functions.map(([name, file, , line, calls, self, inclusive, outside]) => {
    return { name: data.names[name], file, line, calls, self, inclusive, outside };
  });
}

const sortKeys = {
  self: (item) => cost(item.self),
  inclusive: (item) => cost(item.inclusive),
  calls: (item) => item.calls,
  "per call": (item) => (item.calls ? cost(item.inclusive) / item.calls : 0),
  function: (item) => item.name,
};

function sortHeading(key) {
  const heading = element("th");
  const button = element("button", key);
  if (state.sort === key) heading.setAttribute("aria-sort", state.rising ? "ascending" : "descending");
  button.addEventListener("click", () => {
    state.rising = state.sort === key ? !state.rising : key === "function";
    state.sort = key;
    showFunctions();
    byId("functions").querySelector("[aria-sort] button").focus();
  });
  heading.append(button);
  return heading;
}

function sortedItems() {
  const keyed = state.region.items
    .filter((item) => !item.outside && item.name.toLowerCase().includes(state.query))
    .map((item) => [sortKeys[state.sort](item), item]);
  keyed.sort(([a], [b]) => ((a > b) - (a < b)) * (state.rising ? 1 : -1));
  return keyed.map(([, item]) => item);
}

function showFunctions() {
  const items = sortedItems();
  const total = cost(state.region.totals);
  const rows = items.slice(0, state.shown).map((item) => {
    const [self, inclusive] = [cost(item.self), cost(item.inclusive)];
    const figures = [number(self), shareCell(self, total), number(inclusive), shareCell(inclusive, total)];
    const perCall = item.calls ? number(inclusive / item.calls) : "";
    const made = row([...figures, number(item.calls), perCall, nameCell(item.name)], item);
    made.classList.toggle("chosen", item === state.selected);
    return made;
  });
  const [self, inclusive, ...others] = Object.keys(sortKeys).map(sortHeading);
  fill("functions", [self, "%", inclusive, "%", ...others], rows);
  const omitted = state.region.omitted ? `; ${number(state.region.omitted)} cheap ones are left out` : "";
  byId("count").textContent = `${number(rows.length)} of ${number(items.length)}${omitted}`;
  byId("more").hidden = rows.length === items.length;
}

function showRelations(id, heading, own, other) {
  const { items, edges, totals } = state.region;
  const related = edges.filter((edge) => items[edge[own]] === state.selected).sort((a, b) => cost(b[3]) - cost(a[3]));
  const rows = related.slice(0, PAGE_ROWS).map((edge) => {
    const item = items[edge[other]];
    return row(
      [number(cost(edge[3])), shareCell(cost(edge[3]), cost(totals)), number(edge[2]), nameCell(item.name)],
      item
    );
  });
  fill(id, ["inclusive", "%", "calls", heading], rows.length ? rows : [row(["", "", "", "none"])]);
}

function showSource(firstLine) {
  const source = state.region.sources[byId("file").selectedIndex];
  const total = weigh(firstMetric(state.region), state.region.totals);
  const rows = [];
  let previous = null;
  let first = null;
  for (const [line, text, self, calls] of source?.lines ?? []) {
    const made = row([self ? number(self) : "", shareCell(self, total), String(line), text]);
    made.classList.toggle("gap", previous !== null && line > previous + 1);
    if (line >= firstLine - 2) first ??= made;
    previous = line;
    rows.push(made);
    for (const [callee, count, spent] of calls) {
      const label = `${text.match(/^ */)[0]}→ ${data.names[callee]} (${number(count)}×)`;
      rows.push(row([number(spent), shareCell(spent, total), "", label]));
      rows.at(-1).className = "call";
    }
  }
  fill("source", [state.region.metric, "%", "line", ""], rows);
  byId("source").hidden = !source;
  byId("source").parentElement.scrollTop = first ? first.offsetTop - 28 : 0;
  if (source) byId("source-note").textContent = source.newer ? "This file is newer than the run." : "";
  else byId("source-note").textContent = "The source of this function was not found; see --source-map.";
}

function select(item) {
  state.selected = item;
  byId("selected").textContent = byId("selected").title = item?.name ?? "";
  for (const made of byId("functions").rows) made.classList.toggle("chosen", Boolean(item) && made.target === item);
  showRelations("callers", "called by", 1, 0);
  showRelations("callees", "calls into", 0, 1);
  byId("file").selectedIndex = state.region.sources.findIndex((source) => source.file === item?.file);
  showSource(item?.line ?? 0);
}

function showChanges(change) {
  byId("changes").hidden = !change;
  const rows = (change?.functions ?? []).slice(0, PAGE_ROWS).map(([name, before, now]) => {
    const delta = element("td", signed(now - before, number(now - before)), now > before ? "grew" : "shrank");
    return row([number(before), number(now), delta, now ? growth(before, now) : "gone", nameCell(data.names[name])]);
  });
  fill("change-table", ["old", "new", "change", "%", "function"], rows.length ? rows : [row(["", "", "", "", "none"])]);
}

const flame = new FlameGraph(
  byId("flame"),
  (frame) => {
    const figures = `${number(frame.total)} ${state.region.metric} · ${percent(frame.total, flame.root.total)}`;
    byId("flame-detail").textContent = `${figures} · ${frame.name}`;
  },
  (frame) => {
    const item = state.region.items.find((candidate) => candidate.name === frame.name);
    if (item) select(item);
  }
);

function showRegion(region) {
  prepare(region);
  Object.assign(state, { region, metric: firstMetric(region), shown: PAGE_ROWS });
  [...byId("regions").children].forEach((button, i) => button.setAttribute("aria-pressed", data.regions[i] === region));
  byId("notes").replaceChildren(...[...region.notes, ...data.warnings].map((note) => element("li", note)));
  byId("metric").replaceChildren(...region.metrics.map((metric) => element("option", metric.name)));
  byId("metric").selectedIndex = region.metrics.indexOf(state.metric);
  byId("metric-label").hidden = region.metrics.length < 2;
  byId("file").replaceChildren(...region.sources.map((source) => element("option", data.names[source.file])));
  byId("file").hidden = region.sources.length === 0;
  const colors = region.change ? "red grew, and blue shrank · " : "";
  byId("flame-note").textContent = `${region.metric} · ${colors}${region.inferred ?? "true stacks"}`;
  byId("flame-detail").textContent = "Click a frame to zoom. Arrow keys move, Enter zooms, and Escape resets.";
  flame.show(region.frames, data.names, Boolean(region.change));
  showChanges(region.change);
  showFunctions();
  const items = sortedItems();
  select(items.find((item) => region.sources.some((source) => source.file === item.file)) ?? items[0]);
}

function regionButton(region) {
  const button = element("button");
  const calls = region.calls < 0 ? "" : `${number(region.calls)} ${region.calls === 1 ? "call" : "calls"}`;
  const change = region.change ? growth(region.change.old, region.change.new) : "";
  button.append(
    element("span", region.name, "name"),
    element("strong", `${number(weigh(firstMetric(region), region.totals))} ${region.metric}`),
    element("span", [calls, change].filter(Boolean).join(" · "), "muted")
  );
  button.addEventListener("click", () => showRegion(region));
  return button;
}

function listenToRows(table) {
  table.addEventListener("click", (event) => {
    const item = event.target.closest("tr")?.target;
    if (item) select(item);
  });
  table.addEventListener("keydown", (event) => {
    const made = event.target;
    const steps = { ArrowDown: made.nextElementSibling, ArrowUp: made.previousElementSibling };
    if (!made.target || !(event.key === "Enter" || event.key in steps)) return;
    event.preventDefault();
    if (event.key === "Enter") select(made.target);
    (steps[event.key] ?? (made.isConnected ? made : table.querySelector("[tabindex]")))?.focus();
  });
}

function start() {
  const root = document.documentElement;
  root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  byId("theme").addEventListener(
    "click",
    () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark")
  );
  byId("title").textContent = data.title;
  byId("command").textContent = data.command;
  byId("regions").append(...data.regions.map(regionButton));
  byId("reset").addEventListener("click", () => flame.zoom(flame.root));
  byId("file").addEventListener("change", () => showSource(0));
  byId("more").addEventListener("click", () => {
    state.shown += 5 * PAGE_ROWS;
    showFunctions();
  });
  byId("metric").addEventListener("change", (event) => {
    state.metric = state.region.metrics[event.target.selectedIndex];
    showFunctions();
    select(state.selected);
  });
  byId("search").addEventListener("input", (event) => {
    state.query = event.target.value.toLowerCase();
    showFunctions();
    flame.highlight(state.query);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
  });
  ["functions", "callers", "callees"].map(byId).forEach(listenToRows);
  showRegion(data.regions[0]);
}

start();
